<?xml version="1.0" encoding="UTF-8"?>
<!-- A five-armed spiral whose arms bend as they leave the eye. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire><direction type="aim">0</direction><speed>3</speed><bulletRef label="hail_big"/></fire>
    <repeat>
      <times>9+$rank*4</times>
      <action>
        <repeat>
          <times>4</times>
          <action>
            <fire><direction type="sequence">78</direction><speed>3+$rank*0.7</speed><bulletRef label="wind"/></fire>
            <repeat>
              <times>4</times>
              <action>
                <fire>
                  <direction type="sequence">72</direction>
                  <speed>3+$rank*0.7</speed>
                  <bulletRef label="wind"/>
                </fire>
              </action>
            </repeat>
            <wait>6-$rank*1.5</wait>
          </action>
        </repeat>
        <fire><direction type="sequence">78</direction><speed>3+$rank*0.7</speed><bulletRef label="hail_big"/></fire>
        <repeat>
          <times>4</times>
          <action>
            <fire>
              <direction type="sequence">72</direction>
              <speed>3+$rank*0.7</speed>
              <bulletRef label="hail_big"/>
            </fire>
          </action>
        </repeat>
        <wait>12-$rank*3</wait>
        <fire><direction type="sequence">84</direction><speed>3+$rank*0.7</speed><bulletRef label="hail_big"/></fire>
        <repeat>
          <times>4</times>
          <action>
            <fire>
              <direction type="sequence">72</direction>
              <speed>3+$rank*0.7</speed>
              <bulletRef label="hail_big"/>
            </fire>
          </action>
        </repeat>
        <wait>6-$rank*1.5</wait>
      </action>
    </repeat>
  </action>

  <bullet label="wind">
    <action>
      <changeDirection><direction type="sequence">-0.55</direction><term>110</term></changeDirection>
    </action>
  </bullet>

  <bullet label="hail_big">
    <action>
      <changeDirection><direction type="sequence">-0.55</direction><term>110</term></changeDirection>
    </action>
  </bullet>
</bulletml>

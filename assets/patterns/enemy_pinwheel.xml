<?xml version="1.0" encoding="UTF-8"?>
<!-- One turn of a three-armed pinwheel. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire><direction type="aim">0</direction><speed>2.2+$rank*0.8</speed><bulletRef label="vane_small"/></fire>
    <repeat>
      <times>7+$rank*3</times>
      <action>
        <repeat>
          <times>3</times>
          <action>
            <fire>
              <direction type="sequence">125</direction>
              <speed>2.2+$rank*0.8</speed>
              <bulletRef label="vane_small"/>
            </fire>
          </action>
        </repeat>
        <wait>8</wait>
      </action>
    </repeat>
  </action>

  <bullet label="vane_small"/>
</bulletml>

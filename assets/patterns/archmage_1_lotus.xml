<?xml version="1.0" encoding="UTF-8"?>
<!-- Streams curl left and right into the petals of a lotus, and a ring of pearls closes each bloom. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>3</times>
      <action>
        <repeat>
          <times>11+$rank*4</times>
          <action>
            <fire>
              <direction type="relative">0</direction>
              <speed>4</speed>
              <bulletRef label="petal_needle"><param>1</param></bulletRef>
            </fire>
            <repeat>
              <times>11</times>
              <action>
                <fire>
                  <direction type="sequence">30</direction>
                  <speed>4</speed>
                  <bulletRef label="petal_needle"><param>1</param></bulletRef>
                </fire>
              </action>
            </repeat>
            <fire>
              <direction type="relative">0</direction>
              <speed>4</speed>
              <bulletRef label="petal_needle"><param>-1</param></bulletRef>
            </fire>
            <repeat>
              <times>11</times>
              <action>
                <fire>
                  <direction type="sequence">30</direction>
                  <speed>4</speed>
                  <bulletRef label="petal_needle"><param>-1</param></bulletRef>
                </fire>
              </action>
            </repeat>
            <wait>5</wait>
          </action>
        </repeat>
        <wait>10</wait>
        <fire><direction type="relative">7.5</direction><speed>2+$rank*0.5</speed><bulletRef label="pearl_big"/></fire>
        <repeat>
          <times>23</times>
          <action>
            <fire>
              <direction type="sequence">15</direction>
              <speed>2+$rank*0.5</speed>
              <bulletRef label="pearl_big"/>
            </fire>
          </action>
        </repeat>
        <changeDirection><direction type="relative">15</direction><term>1</term></changeDirection>
        <wait>60-$rank*20</wait>
      </action>
    </repeat>
  </action>

  <bullet label="petal_needle">
    <action>
      <changeDirection><direction type="sequence">1.5*$1</direction><term>70</term></changeDirection>
      <wait>71</wait>
      <changeDirection><direction type="sequence">-0.8*$1</direction><term>90</term></changeDirection>
      <changeSpeed><speed>2.6+$rank*0.6</speed><term>60</term></changeSpeed>
    </action>
  </bullet>

  <bullet label="pearl_big"/>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Solid rings with six gates. The gates step round from one ring to the next. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <changeDirection><direction type="aim">8</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>4+$rank*2.5</times>
      <action>
        <fire>
          <direction type="relative">0</direction>
          <speed>0</speed>
          <bulletRef label="arc"><param>2.2+$rank*0.6</param></bulletRef>
        </fire>
        <repeat>
          <times>5</times>
          <action>
            <fire>
              <direction type="sequence">60</direction>
              <speed>0</speed>
              <bulletRef label="arc"><param>2.2+$rank*0.6</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <changeDirection><direction type="relative">13</direction><term>1</term></changeDirection>
        <wait>68-$rank*16</wait>
      </action>
    </repeat>
  </action>

  <bullet label="arc">
    <action>
      <fire><direction type="relative">-21</direction><speed>$1</speed><bulletRef label="post_big"/></fire>
      <repeat>
        <times>13</times>
        <action>
          <fire><direction type="sequence">3</direction><speed>$1</speed><bulletRef label="stone"/></fire>
        </action>
      </repeat>
      <fire><direction type="sequence">3</direction><speed>$1</speed><bulletRef label="post_big"/></fire>
      <vanish/>
    </action>
  </bullet>

  <bullet label="stone"/>

  <bullet label="post_big"/>
</bulletml>

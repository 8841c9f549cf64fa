<?xml version="1.0" encoding="UTF-8"?>
<!-- Hexagonal seals, each turned against the last, with a heavy stone at every corner. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>6+$rank*3</times>
      <action>
        <fire>
          <direction type="relative">0</direction>
          <speed>0</speed>
          <bulletRef label="side"><param>2.2+$rank*0.6</param></bulletRef>
        </fire>
        <repeat>
          <times>5</times>
          <action>
            <fire>
              <direction type="sequence">60</direction>
              <speed>0</speed>
              <bulletRef label="side"><param>2.2+$rank*0.6</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <changeDirection><direction type="relative">30</direction><term>1</term></changeDirection>
        <wait>48-$rank*14</wait>
      </action>
    </repeat>
  </action>

  <bullet label="side">
    <action>
      <fire><direction type="relative">0</direction><speed>$1</speed><bulletRef label="rune"/></fire>
      <actionRef label="pair"><param>3.5</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>7</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>19</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>22.5</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>26</param><param>$1</param></actionRef>
      <fire><direction type="relative">30</direction><speed>$1*1.155</speed><bulletRef label="corner_big"/></fire>
      <vanish/>
    </action>
  </bullet>

  <!-- $1 degrees to each side. The divisor is close to cos $1, which keeps the row straight. -->
  <action label="pair">
    <fire><direction type="relative">$1</direction><speed>$2/(1-$1*$1/6700)</speed><bulletRef label="rune"/></fire>
    <fire><direction type="relative">-$1</direction><speed>$2/(1-$1*$1/6700)</speed><bulletRef label="rune"/></fire>
  </action>

  <bullet label="rune"/>

  <bullet label="corner_big"/>
</bulletml>

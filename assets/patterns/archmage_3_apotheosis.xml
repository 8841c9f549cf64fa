<?xml version="1.0" encoding="UTF-8"?>
<!-- Everything at once: the warden's seals, the matriarch's eggs and the tempest's spirals. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top_sunwise">
    <actionRef label="spiral"><param>1</param></actionRef>
  </action>

  <action label="top_widdershins">
    <actionRef label="spiral"><param>-1</param></actionRef>
  </action>

  <action label="top_seals">
    <repeat>
      <times>4</times>
      <action>
        <wait>50</wait>
        <fire>
          <direction type="aim">0</direction>
          <speed>0</speed>
          <bulletRef label="side"><param>1.8+$rank*0.4</param></bulletRef>
        </fire>
        <repeat>
          <times>5</times>
          <action>
            <fire>
              <direction type="sequence">60</direction>
              <speed>0</speed>
              <bulletRef label="side"><param>1.8+$rank*0.4</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>60</wait>
      </action>
    </repeat>
  </action>

  <action label="top_eggs">
    <repeat>
      <times>3</times>
      <action>
        <wait>20</wait>
        <fire><direction type="absolute">30</direction><speed>5.5</speed><bulletRef label="egg_huge"/></fire>
        <repeat>
          <times>5</times>
          <action>
            <fire><direction type="sequence">60</direction><speed>5.5</speed><bulletRef label="egg_huge"/></fire>
          </action>
        </repeat>
        <wait>130</wait>
      </action>
    </repeat>
  </action>

  <action label="spiral">
    <fire>
      <direction type="absolute">0</direction>
      <speed>3</speed>
      <bulletRef label="wind_needle"><param>$1</param></bulletRef>
    </fire>
    <repeat>
      <times>52+$rank*18</times>
      <action>
        <repeat>
          <times>6</times>
          <action>
            <fire>
              <direction type="sequence">61.1*$1</direction>
              <speed>3+$rank*0.5</speed>
              <bulletRef label="wind_needle"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>8-$rank*2</wait>
      </action>
    </repeat>
  </action>

  <bullet label="wind_needle">
    <action>
      <changeDirection><direction type="sequence">0.6*$1</direction><term>90</term></changeDirection>
    </action>
  </bullet>

  <bullet label="side">
    <action>
      <fire><direction type="relative">0</direction><speed>$1</speed><bulletRef label="rune"/></fire>
      <actionRef label="pair"><param>4</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>21</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>25</param><param>$1</param></actionRef>
      <fire><direction type="relative">30</direction><speed>$1*1.155</speed><bulletRef label="corner_big"/></fire>
      <vanish/>
    </action>
  </bullet>

  <!-- $1 degrees to each side. The divisor is close to cos $1, which keeps the row straight. -->
  <action label="pair">
    <fire><direction type="relative">$1</direction><speed>$2/(1-$1*$1/6700)</speed><bulletRef label="rune"/></fire>
    <fire><direction type="relative">-$1</direction><speed>$2/(1-$1*$1/6700)</speed><bulletRef label="rune"/></fire>
  </action>

  <bullet label="egg_huge">
    <action>
      <changeSpeed><speed>0</speed><term>60</term></changeSpeed>
      <wait>80</wait>
      <fire><direction type="relative">0</direction><speed>2+$rank*0.5</speed><bulletRef label="hatchling_star"/></fire>
      <repeat>
        <times>11</times>
        <action>
          <fire>
            <direction type="sequence">30</direction>
            <speed>2+$rank*0.5</speed>
            <bulletRef label="hatchling_star"/>
          </fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="rune"/>

  <bullet label="corner_big"/>

  <bullet label="hatchling_star"/>
</bulletml>

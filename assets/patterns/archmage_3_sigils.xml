<?xml version="1.0" encoding="UTF-8"?>
<!-- Six-pointed sigils, each inside a circle of runes, grow one out of another. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>5+$rank*2</times>
      <action>
        <fire>
          <direction type="relative">0</direction>
          <speed>0</speed>
          <bulletRef label="stroke"><param>1.5+$rank*0.3</param></bulletRef>
        </fire>
        <repeat>
          <times>5</times>
          <action>
            <fire>
              <direction type="sequence">60</direction>
              <speed>0</speed>
              <bulletRef label="stroke"><param>1.5+$rank*0.3</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <fire>
          <direction type="relative">5</direction>
          <speed>(1.5+$rank*0.3)*2.15</speed>
          <bulletRef label="rune_star"/>
        </fire>
        <repeat>
          <times>35</times>
          <action>
            <fire>
              <direction type="sequence">10</direction>
              <speed>(1.5+$rank*0.3)*2.15</speed>
              <bulletRef label="rune_star"/>
            </fire>
          </action>
        </repeat>
        <changeDirection><direction type="relative">15</direction><term>1</term></changeDirection>
        <wait>72-$rank*16</wait>
      </action>
    </repeat>
  </action>

  <!-- One side of one of the two triangles. $1 is the speed of its middle. -->
  <bullet label="stroke">
    <action>
      <actionRef label="pair"><param>14.6</param><param>$1*1.033</param></actionRef>
      <actionRef label="pair"><param>22.6</param><param>$1*1.083</param></actionRef>
      <actionRef label="pair"><param>30</param><param>$1*1.154</param></actionRef>
      <actionRef label="pair"><param>36.7</param><param>$1*1.247</param></actionRef>
      <actionRef label="pair"><param>42.6</param><param>$1*1.357</param></actionRef>
      <actionRef label="pair"><param>47.5</param><param>$1*1.480</param></actionRef>
      <actionRef label="pair"><param>51.7</param><param>$1*1.612</param></actionRef>
      <actionRef label="pair"><param>55.2</param><param>$1*1.751</param></actionRef>
      <actionRef label="pair"><param>57.9</param><param>$1*1.881</param></actionRef>
      <fire><direction type="relative">60</direction><speed>$1*2</speed><bulletRef label="point_big"/></fire>
      <vanish/>
    </action>
  </bullet>

  <action label="pair">
    <fire><direction type="relative">$1</direction><speed>$2</speed><bulletRef label="ink_small"/></fire>
    <fire><direction type="relative">-$1</direction><speed>$2</speed><bulletRef label="ink_small"/></fire>
  </action>

  <bullet label="ink_small"/>

  <bullet label="point_big"/>

  <bullet label="rune_star"/>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Flowers of eight petals. Each opens between the petals of the last. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>4+$rank*2.5</times>
      <action>
        <fire>
          <direction type="relative">0</direction>
          <speed>0</speed>
          <bulletRef label="petal"><param>2.7+$rank*0.7</param></bulletRef>
        </fire>
        <repeat>
          <times>7</times>
          <action>
            <fire>
              <direction type="sequence">45</direction>
              <speed>0</speed>
              <bulletRef label="petal"><param>2.7+$rank*0.7</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <changeDirection><direction type="relative">22.5</direction><term>1</term></changeDirection>
        <wait>66-$rank*18</wait>
      </action>
    </repeat>
  </action>

  <!-- $1: the speed of the tip. -->
  <bullet label="petal">
    <action>
      <fire><direction type="relative">0</direction><speed>$1</speed><bulletRef label="tip_big"/></fire>
      <actionRef label="pair"><param>5</param><param>$1*0.95</param></actionRef>
      <actionRef label="pair"><param>9</param><param>$1*0.88</param></actionRef>
      <actionRef label="pair"><param>11.5</param><param>$1*0.8</param></actionRef>
      <actionRef label="pair"><param>12</param><param>$1*0.72</param></actionRef>
      <actionRef label="pair"><param>10</param><param>$1*0.64</param></actionRef>
      <vanish/>
    </action>
  </bullet>

  <action label="pair">
    <fire><direction type="relative">$1</direction><speed>$2</speed><bulletRef label="stone"/></fire>
    <fire><direction type="relative">-$1</direction><speed>$2</speed><bulletRef label="stone"/></fire>
  </action>

  <bullet label="stone"/>

  <bullet label="tip_big"/>
</bulletml>

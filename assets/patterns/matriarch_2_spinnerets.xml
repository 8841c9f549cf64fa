<?xml version="1.0" encoding="UTF-8"?>
<!-- Spiders run out along curves and leave silk, which hangs for a moment and then drifts sideways. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <actionRef label="spin"><param>1</param></actionRef>
    <wait>125-$rank*35</wait>
    <actionRef label="spin"><param>-1</param></actionRef>
    <wait>125-$rank*35</wait>
    <actionRef label="spin"><param>1</param></actionRef>
    <wait>60</wait>
  </action>

  <action label="spin">
    <fire>
      <direction type="aim">0</direction>
      <speed>5</speed>
      <bulletRef label="spider_big"><param>$1</param></bulletRef>
    </fire>
    <repeat>
      <times>6</times>
      <action>
        <fire>
          <direction type="sequence">360/7</direction>
          <speed>5</speed>
          <bulletRef label="spider_big"><param>$1</param></bulletRef>
        </fire>
      </action>
    </repeat>
  </action>

  <bullet label="spider_big">
    <action>
      <changeDirection><direction type="sequence">0.9*$1</direction><term>130</term></changeDirection>
      <repeat>
        <times>5</times>
        <action>
          <repeat>
            <times>7+$rank*2</times>
            <action>
              <wait>2</wait>
              <fire><direction type="relative">-90*$1</direction><speed>0</speed><bulletRef label="silk_small"/></fire>
            </action>
          </repeat>
          <wait>13-$rank*3</wait>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="silk_small">
    <action>
      <wait>50</wait>
      <changeSpeed><speed>1.9+$rank*0.6</speed><term>80</term></changeSpeed>
    </action>
  </bullet>
</bulletml>

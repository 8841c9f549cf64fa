<?xml version="1.0" encoding="UTF-8"?>
<!-- Three shock rings burst out and stall, then shear left and right as they move on. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>2</times>
      <action>
        <actionRef label="shock"><param>1</param></actionRef>
        <wait>90-$rank*24</wait>
        <actionRef label="shock"><param>-1</param></actionRef>
        <wait>90-$rank*24</wait>
      </action>
    </repeat>
    <actionRef label="shock"><param>1</param></actionRef>
    <wait>30</wait>
  </action>

  <action label="shock">
    <fire>
      <direction type="aim">0</direction>
      <speed>8</speed>
      <bulletRef label="slab_big"><param>0</param></bulletRef>
    </fire>
    <repeat>
      <times>23</times>
      <action>
        <fire>
          <direction type="sequence">15</direction>
          <speed>8</speed>
          <bulletRef label="slab_big"><param>0</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <fire>
      <direction type="sequence">3.75</direction>
      <speed>6.6</speed>
      <bulletRef label="stone"><param>42*$1</param></bulletRef>
    </fire>
    <repeat>
      <times>47</times>
      <action>
        <fire>
          <direction type="sequence">7.5</direction>
          <speed>6.6</speed>
          <bulletRef label="stone"><param>42*$1</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <fire>
      <direction type="sequence">3.75</direction>
      <speed>5.2</speed>
      <bulletRef label="stone"><param>-42*$1</param></bulletRef>
    </fire>
    <repeat>
      <times>47</times>
      <action>
        <fire>
          <direction type="sequence">7.5</direction>
          <speed>5.2</speed>
          <bulletRef label="stone"><param>-42*$1</param></bulletRef>
        </fire>
      </action>
    </repeat>
  </action>

  <bullet label="slab_big">
    <action>
      <actionRef label="stall"><param>$1</param></actionRef>
    </action>
  </bullet>

  <bullet label="stone">
    <action>
      <actionRef label="stall"><param>$1</param></actionRef>
    </action>
  </bullet>

  <action label="stall">
    <changeSpeed><speed>0</speed><term>44</term></changeSpeed>
    <wait>60</wait>
    <changeDirection><direction type="relative">$1</direction><term>1</term></changeDirection>
    <changeSpeed><speed>2.3+$rank*0.8</speed><term>40</term></changeSpeed>
  </action>
</bulletml>

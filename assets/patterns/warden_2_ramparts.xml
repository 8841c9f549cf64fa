<?xml version="1.0" encoding="UTF-8"?>
<!-- Four blocks slide out, unfold into walls and march outwards. Each has two doors, which change places. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>2</times>
      <action>
        <actionRef label="square"><param>5</param></actionRef>
        <wait>92-$rank*18</wait>
        <actionRef label="square"><param>2</param></actionRef>
        <wait>92-$rank*18</wait>
      </action>
    </repeat>
    <actionRef label="square"><param>4</param></actionRef>
    <wait>30</wait>
  </action>

  <action label="square">
    <fire>
      <direction type="relative">0</direction>
      <speed>8</speed>
      <bulletRef label="wall_huge"><param>$1</param></bulletRef>
    </fire>
    <repeat>
      <times>3</times>
      <action>
        <fire>
          <direction type="sequence">90</direction>
          <speed>8</speed>
          <bulletRef label="wall_huge"><param>$1</param></bulletRef>
        </fire>
      </action>
    </repeat>
  </action>

  <!-- $1: the bricks between the middle and each door. -->
  <bullet label="wall_huge">
    <action>
      <changeSpeed><speed>0</speed><term>30</term></changeSpeed>
      <wait>32</wait>
      <fire>
        <direction type="relative">0</direction>
        <speed>0</speed>
        <bulletRef label="post_big"><param>0</param></bulletRef>
      </fire>
      <actionRef label="wing"><param>1</param><param>$1</param></actionRef>
      <actionRef label="wing"><param>-1</param><param>$1</param></actionRef>
      <vanish/>
    </action>
  </bullet>

  <action label="wing">
    <fire>
      <direction type="relative">90*$1</direction>
      <speed>0.55</speed>
      <bulletRef label="brick"><param>-90*$1</param></bulletRef>
    </fire>
    <repeat>
      <times>$2</times>
      <action>
        <fire>
          <direction type="sequence">0</direction>
          <speed type="sequence">0.55</speed>
          <bulletRef label="brick"><param>-90*$1</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <fire>
      <direction type="sequence">0</direction>
      <speed type="sequence">0.7</speed>
      <bulletRef label="post_big"><param>-90*$1</param></bulletRef>
    </fire>
    <fire>
      <direction type="sequence">0</direction>
      <speed type="sequence">3.6</speed>
      <bulletRef label="post_big"><param>-90*$1</param></bulletRef>
    </fire>
    <repeat>
      <times>11-$2</times>
      <action>
        <fire>
          <direction type="sequence">0</direction>
          <speed type="sequence">0.55</speed>
          <bulletRef label="brick"><param>-90*$1</param></bulletRef>
        </fire>
      </action>
    </repeat>
  </action>

  <bullet label="brick">
    <action>
      <actionRef label="march"><param>$1</param></actionRef>
    </action>
  </bullet>

  <bullet label="post_big">
    <action>
      <actionRef label="march"><param>$1</param></actionRef>
    </action>
  </bullet>

  <action label="march">
    <changeSpeed><speed>0</speed><term>70</term></changeSpeed>
    <wait>72</wait>
    <changeDirection><direction type="relative">$1</direction><term>1</term></changeDirection>
    <changeSpeed><speed>2.6+$rank*0.8</speed><term>30</term></changeSpeed>
  </action>
</bulletml>

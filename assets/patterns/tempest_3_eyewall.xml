<?xml version="1.0" encoding="UTF-8"?>
<!-- Walls of wind gather round the eye, circle it, and fly off along their tangents. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>2+$rank</times>
      <action>
        <actionRef label="wall"><param>1</param></actionRef>
        <actionRef label="wall"><param>-1</param></actionRef>
      </action>
    </repeat>
  </action>

  <action label="wall">
    <fire>
      <direction type="aim">0</direction>
      <speed>7</speed>
      <bulletRef label="hail_big"><param>$1</param><param>1.05</param></bulletRef>
    </fire>
    <repeat>
      <times>19</times>
      <action>
        <fire>
          <direction type="sequence">18</direction>
          <speed>7</speed>
          <bulletRef label="hail_big"><param>$1</param><param>1.05</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <wait>6</wait>
    <fire>
      <direction type="sequence">4.5</direction>
      <speed>5.9</speed>
      <bulletRef label="wind_needle"><param>-$1</param><param>1.25</param></bulletRef>
    </fire>
    <repeat>
      <times>39</times>
      <action>
        <fire>
          <direction type="sequence">9</direction>
          <speed>5.9</speed>
          <bulletRef label="wind_needle"><param>-$1</param><param>1.25</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <wait>6</wait>
    <fire>
      <direction type="sequence">4.5</direction>
      <speed>4.8</speed>
      <bulletRef label="wind_needle"><param>$1</param><param>1.55</param></bulletRef>
    </fire>
    <repeat>
      <times>39</times>
      <action>
        <fire>
          <direction type="sequence">9</direction>
          <speed>4.8</speed>
          <bulletRef label="wind_needle"><param>$1</param><param>1.55</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <wait>6</wait>
    <fire>
      <direction type="sequence">6</direction>
      <speed>3.7</speed>
      <bulletRef label="spray_small"><param>-$1</param><param>2</param></bulletRef>
    </fire>
    <repeat>
      <times>29</times>
      <action>
        <fire>
          <direction type="sequence">12</direction>
          <speed>3.7</speed>
          <bulletRef label="spray_small"><param>-$1</param><param>2</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <wait>66-$rank*18</wait>
  </action>

  <bullet label="hail_big">
    <action>
      <actionRef label="circle"><param>$1</param><param>$2</param></actionRef>
    </action>
  </bullet>

  <bullet label="wind_needle">
    <action>
      <actionRef label="circle"><param>$1</param><param>$2</param></actionRef>
    </action>
  </bullet>

  <bullet label="spray_small">
    <action>
      <actionRef label="circle"><param>$1</param><param>$2</param></actionRef>
    </action>
  </bullet>

  <!-- $1: the way round. $2: degrees a frame, which keeps it on its circle. -->
  <action label="circle">
    <wait>25</wait>
    <changeDirection><direction type="relative">90*$1</direction><term>1</term></changeDirection>
    <changeSpeed><speed>3.3</speed><term>1</term></changeSpeed>
    <wait>1</wait>
    <changeDirection><direction type="sequence">$1*$2</direction><term>55</term></changeDirection>
    <wait>56</wait>
    <changeSpeed><speed>2.5+$rank*0.8</speed><term>30</term></changeSpeed>
  </action>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- An aimed arrowhead, which hangs for a moment before it flies. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire>
      <direction type="aim">0</direction>
      <speed>3</speed>
      <bulletRef label="barb_needle"><param>1</param></bulletRef>
    </fire>
    <fire>
      <direction type="aim">-6</direction>
      <speed>2.7</speed>
      <bulletRef label="barb_needle"><param>0.93</param></bulletRef>
    </fire>
    <fire>
      <direction type="aim">6</direction>
      <speed>2.7</speed>
      <bulletRef label="barb_needle"><param>0.93</param></bulletRef>
    </fire>
    <fire>
      <direction type="aim">-12</direction>
      <speed>2.4</speed>
      <bulletRef label="barb_needle"><param>0.86</param></bulletRef>
    </fire>
    <fire>
      <direction type="aim">12</direction>
      <speed>2.4</speed>
      <bulletRef label="barb_needle"><param>0.86</param></bulletRef>
    </fire>
    <repeat>
      <times>1+$rank*3</times>
      <action>
        <wait>6</wait>
        <fire>
          <direction type="aim">0</direction>
          <speed>2.4</speed>
          <bulletRef label="barb_needle"><param>0.9</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <wait>30</wait>
  </action>

  <bullet label="barb_needle">
    <action>
      <changeSpeed><speed>0.3</speed><term>24</term></changeSpeed>
      <wait>32</wait>
      <changeSpeed><speed>(3.4+$rank*1.2)*$1</speed><term>20</term></changeSpeed>
    </action>
  </bullet>
</bulletml>

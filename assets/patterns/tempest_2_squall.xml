<?xml version="1.0" encoding="UTF-8"?>
<!-- Rain is thrown up all round and blown over by a wind that swings from one side to the other. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire>
      <direction type="absolute">0</direction>
      <speed>3</speed>
      <bulletRef label="drop_needle"><param>1</param></bulletRef>
    </fire>
    <actionRef label="gust"><param>1</param></actionRef>
    <wait>24</wait>
    <actionRef label="gust"><param>-1</param></actionRef>
    <wait>24</wait>
    <actionRef label="gust"><param>1</param></actionRef>
  </action>

  <action label="gust">
    <repeat>
      <times>18</times>
      <action>
        <repeat>
          <times>8+$rank*5</times>
          <action>
            <fire>
              <direction type="sequence">47+$rand*6</direction>
              <speed>3+$rand*1.6</speed>
              <bulletRef label="drop_needle"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>3</wait>
        <fire>
          <direction type="sequence">50</direction>
          <speed>2.6</speed>
          <bulletRef label="hail"><param>$1</param></bulletRef>
        </fire>
        <wait>3</wait>
      </action>
    </repeat>
  </action>

  <bullet label="drop_needle">
    <action>
      <actionRef label="blow"><param>$1</param></actionRef>
    </action>
  </bullet>

  <bullet label="hail">
    <action>
      <actionRef label="blow"><param>$1</param></actionRef>
    </action>
  </bullet>

  <action label="blow">
    <wait>24</wait>
    <accel><horizontal>1.7*$1</horizontal><vertical>0.9</vertical><term>120</term></accel>
  </action>
</bulletml>

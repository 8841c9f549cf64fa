<?xml version="1.0" encoding="UTF-8"?>
<!-- Two spirals turn against each other and weave a net of diamonds. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top_sunwise">
    <actionRef label="spiral"><param>1</param></actionRef>
  </action>

  <action label="top_widdershins">
    <actionRef label="spiral"><param>-1</param></actionRef>
  </action>

  <action label="spiral">
    <fire>
      <direction type="absolute">0</direction>
      <speed>5</speed>
      <bulletRef label="gust_needle"><param>$1</param></bulletRef>
    </fire>
    <repeat>
      <times>48+$rank*22</times>
      <action>
        <repeat>
          <times>6</times>
          <action>
            <fire>
              <direction type="sequence">60.9*$1</direction>
              <speed>5</speed>
              <bulletRef label="gust_needle"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>7-$rank*2</wait>
      </action>
    </repeat>
  </action>

  <bullet label="gust_needle">
    <action>
      <changeSpeed><speed>2.3+$rank*0.7</speed><term>50</term></changeSpeed>
      <changeDirection><direction type="sequence">0.5*$1</direction><term>70</term></changeDirection>
    </action>
  </bullet>
</bulletml>

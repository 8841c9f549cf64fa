<?xml version="1.0" encoding="UTF-8"?>
<!-- Planets circle on two orbits, in opposite ways, and throw off turning sprays of stars. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire>
      <direction type="aim">0</direction>
      <speed>7</speed>
      <bulletRef label="planet_huge"><param>1</param><param>1</param></bulletRef>
    </fire>
    <repeat>
      <times>2</times>
      <action>
        <fire>
          <direction type="sequence">120</direction>
          <speed>7</speed>
          <bulletRef label="planet_huge"><param>1</param><param>1</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <fire>
      <direction type="aim">60</direction>
      <speed>4</speed>
      <bulletRef label="moon_big"><param>-1</param><param>1.75</param></bulletRef>
    </fire>
    <repeat>
      <times>2</times>
      <action>
        <fire>
          <direction type="sequence">120</direction>
          <speed>4</speed>
          <bulletRef label="moon_big"><param>-1</param><param>1.75</param></bulletRef>
        </fire>
      </action>
    </repeat>
    <wait>390</wait>
  </action>

  <bullet label="planet_huge">
    <action>
      <actionRef label="orbit"><param>$1</param><param>$2</param></actionRef>
      <fire><direction type="relative">-90</direction><speed>2.4</speed><bulletRef label="light_star"/></fire>
      <repeat>
        <times>56+$rank*26</times>
        <action>
          <wait>6-$rank*2</wait>
          <repeat>
            <times>3</times>
            <action>
              <fire>
                <direction type="sequence">123</direction>
                <speed>2.3+$rank*0.5</speed>
                <bulletRef label="light_star"/>
              </fire>
            </action>
          </repeat>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="moon_big">
    <action>
      <actionRef label="orbit"><param>$1</param><param>$2</param></actionRef>
      <repeat>
        <times>56+$rank*26</times>
        <action>
          <wait>6-$rank*2</wait>
          <fire>
            <direction type="relative">90</direction>
            <speed>2.8+$rank*0.5</speed>
            <bulletRef label="ray_needle"/>
          </fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <action label="orbit">
    <wait>28</wait>
    <changeDirection><direction type="relative">90*$1</direction><term>1</term></changeDirection>
    <changeSpeed><speed>3.5</speed><term>1</term></changeSpeed>
    <wait>1</wait>
    <changeDirection><direction type="sequence">$1*$2</direction><term>400</term></changeDirection>
  </action>

  <bullet label="light_star"/>

  <bullet label="ray_needle"/>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Eggs are laid in a turning circle, lie still, and hatch one after another. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire><direction type="aim">40</direction><speed>5</speed><bulletRef label="egg_big"/></fire>
    <repeat>
      <times>10+$rank*6</times>
      <action>
        <wait>28-$rank*9</wait>
        <fire><direction type="sequence">77</direction><speed>4+$rand*1.5</speed><bulletRef label="egg_big"/></fire>
      </action>
    </repeat>
  </action>

  <bullet label="egg_big">
    <action>
      <changeSpeed><speed>0</speed><term>70</term></changeSpeed>
      <wait>95</wait>
      <fire><direction type="aim">0</direction><speed>2.5+$rank*0.6</speed><bulletRef label="hatchling_star"/></fire>
      <repeat>
        <times>15</times>
        <action>
          <fire>
            <direction type="sequence">22.5</direction>
            <speed>2.5+$rank*0.6</speed>
            <bulletRef label="hatchling_star"/>
          </fire>
        </action>
      </repeat>
      <fire>
        <direction type="sequence">33.75</direction>
        <speed>(2.5+$rank*0.6)*0.92</speed>
        <bulletRef label="shell_small"/>
      </fire>
      <repeat>
        <times>15</times>
        <action>
          <fire>
            <direction type="sequence">22.5</direction>
            <speed>(2.5+$rank*0.6)*0.92</speed>
            <bulletRef label="shell_small"/>
          </fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="hatchling_star"/>

  <bullet label="shell_small"/>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Twelve shards split, and their halves split again, each turn mirrored. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>4+$rank*2</times>
      <action>
        <actionRef label="tumble"><param>60</param></actionRef>
        <actionRef label="tumble"><param>100</param></actionRef>
      </action>
    </repeat>
  </action>

  <action label="tumble">
    <repeat>
      <times>3</times>
      <action>
        <fire>
          <direction type="relative">0</direction>
          <speed>5</speed>
          <bulletRef label="prism_big"><param>$1</param></bulletRef>
        </fire>
        <repeat>
          <times>11</times>
          <action>
            <fire>
              <direction type="sequence">30</direction>
              <speed>5</speed>
              <bulletRef label="prism_big"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>5</wait>
      </action>
    </repeat>
    <changeDirection><direction type="relative">15</direction><term>1</term></changeDirection>
    <wait>32-$rank*12</wait>
  </action>

  <bullet label="prism_big">
    <action>
      <changeSpeed><speed>1</speed><term>40</term></changeSpeed>
      <wait>42</wait>
      <fire>
        <direction type="relative">$1</direction>
        <speed>3</speed>
        <bulletRef label="facet_star"><param>-$1</param></bulletRef>
      </fire>
      <fire>
        <direction type="relative">-$1</direction>
        <speed>3</speed>
        <bulletRef label="facet_star"><param>$1</param></bulletRef>
      </fire>
      <vanish/>
    </action>
  </bullet>

  <bullet label="facet_star">
    <action>
      <wait>34</wait>
      <fire>
        <direction type="relative">$1*0.4</direction>
        <speed>2.4+$rank*0.6</speed>
        <bulletRef label="glint_needle"/>
      </fire>
      <fire>
        <direction type="relative">$1*1.2</direction>
        <speed>2.4+$rank*0.6</speed>
        <bulletRef label="glint_needle"/>
      </fire>
      <vanish/>
    </action>
  </bullet>

  <bullet label="glint_needle"/>
</bulletml>

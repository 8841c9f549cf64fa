<?xml version="1.0" encoding="UTF-8"?>
<!-- Five quills draw a pentacle in its circle. It hangs for a moment, and every stroke flies off sideways. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>3</times>
      <action>
        <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
        <wait>1</wait>
        <fire><direction type="relative">0</direction><speed>7</speed><bulletRef label="quill_big"/></fire>
        <repeat>
          <times>4</times>
          <action>
            <fire><direction type="sequence">72</direction><speed>7</speed><bulletRef label="quill_big"/></fire>
          </action>
        </repeat>
        <wait>30</wait>
        <fire><direction type="relative">0</direction><speed>7.4</speed><bulletRef label="rim_star"/></fire>
        <repeat>
          <times>49</times>
          <action>
            <fire><direction type="sequence">7.2</direction><speed>7.4</speed><bulletRef label="rim_star"/></fire>
          </action>
        </repeat>
        <wait>100-$rank*30</wait>
      </action>
    </repeat>
  </action>

  <!-- A point is 210 from the middle, and a stroke from point to point is 400 long, with a gap in its middle. -->
  <bullet label="quill_big">
    <action>
      <wait>29</wait>
      <changeDirection><direction type="relative">162</direction><term>1</term></changeDirection>
      <changeSpeed><speed>8</speed><term>1</term></changeSpeed>
      <wait>1</wait>
      <actionRef label="stroke"/>
      <wait>10</wait>
      <actionRef label="stroke"/>
      <fire><direction type="aim">0</direction><speed>2.8+$rank*0.6</speed><bulletRef label="dart_needle"/></fire>
      <repeat>
        <times>2</times>
        <action>
          <fire>
            <direction type="sequence">0</direction>
            <speed type="sequence">0.5</speed>
            <bulletRef label="dart_needle"/>
          </fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <action label="stroke">
    <repeat>
      <times>10</times>
      <action>
        <wait>1</wait>
        <fire><direction type="relative">-90</direction><speed>0</speed><bulletRef label="ink"/></fire>
        <fire><direction type="relative">90</direction><speed>0</speed><bulletRef label="ink_small"/></fire>
        <wait>1</wait>
      </action>
    </repeat>
  </action>

  <bullet label="ink">
    <action>
      <wait>60</wait>
      <changeSpeed><speed>2.6+$rank*0.6</speed><term>60</term></changeSpeed>
    </action>
  </bullet>

  <bullet label="ink_small">
    <action>
      <wait>60</wait>
      <changeSpeed><speed>1.8+$rank*0.5</speed><term>60</term></changeSpeed>
    </action>
  </bullet>

  <bullet label="rim_star">
    <action>
      <changeSpeed><speed>0</speed><term>58</term></changeSpeed>
      <wait>80</wait>
      <changeSpeed><speed>2.6+$rank*0.7</speed><term>40</term></changeSpeed>
    </action>
  </bullet>

  <bullet label="dart_needle"/>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Two rings of eight stars; the second fills the gaps of the first. -->
<bulletml>
  <action label="top">
    <actionRef label="ring"><param>0</param></actionRef>
    <wait>24</wait>
    <actionRef label="ring"><param>22.5</param></actionRef>
  </action>

  <action label="ring">
    <fire><direction type="aim">$1</direction><speed>2+$rank</speed><bulletRef label="star"/></fire>
    <repeat>
      <times>7</times>
      <action>
        <fire><direction type="sequence">45</direction><speed>2+$rank</speed><bulletRef label="star"/></fire>
      </action>
    </repeat>
  </action>

  <bullet label="star"/>
</bulletml>

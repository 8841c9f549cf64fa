<?xml version="1.0" encoding="UTF-8"?>
<!-- Two jaws open wide and close on where the player stood. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>6+$rank*4</times>
      <action>
        <fire><direction type="aim">65</direction><speed>4</speed><bulletRef label="tooth_needle"/></fire>
        <fire><direction type="aim">-65</direction><speed>4</speed><bulletRef label="tooth_needle"/></fire>
        <wait>5</wait>
      </action>
    </repeat>
    <fire><direction type="aim">0</direction><speed>2.6+$rank*0.8</speed><bulletRef label="tongue_big"/></fire>
    <wait>20</wait>
  </action>

  <bullet label="tooth_needle">
    <action>
      <wait>20</wait>
      <changeDirection><direction type="aim">0</direction><term>30</term></changeDirection>
      <changeSpeed><speed>3.4+$rank</speed><term>30</term></changeSpeed>
    </action>
  </bullet>

  <bullet label="tongue_big"/>
</bulletml>

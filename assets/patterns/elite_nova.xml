<?xml version="1.0" encoding="UTF-8"?>
<!-- Three rings in quick succession, each in the gaps of the last. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire><direction type="aim">0</direction><speed>5</speed><bulletRef label="core_big"/></fire>
    <repeat>
      <times>11</times>
      <action>
        <fire><direction type="sequence">30</direction><speed>5</speed><bulletRef label="core_big"/></fire>
      </action>
    </repeat>
    <wait>16-$rank*6</wait>
    <fire><direction type="sequence">45</direction><speed>5</speed><bulletRef label="flare"/></fire>
    <repeat>
      <times>11</times>
      <action>
        <fire><direction type="sequence">30</direction><speed>5</speed><bulletRef label="flare"/></fire>
      </action>
    </repeat>
    <wait>16-$rank*6</wait>
    <fire><direction type="sequence">22.5</direction><speed>5</speed><bulletRef label="spark_small"/></fire>
    <repeat>
      <times>23</times>
      <action>
        <fire><direction type="sequence">15</direction><speed>5</speed><bulletRef label="spark_small"/></fire>
      </action>
    </repeat>
    <wait>30</wait>
  </action>

  <bullet label="core_big">
    <action>
      <actionRef label="settle"/>
    </action>
  </bullet>

  <bullet label="flare">
    <action>
      <actionRef label="settle"/>
    </action>
  </bullet>

  <bullet label="spark_small">
    <action>
      <actionRef label="settle"/>
    </action>
  </bullet>

  <action label="settle">
    <changeSpeed><speed>2.2+$rank*0.9</speed><term>30</term></changeSpeed>
  </action>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Sacs split into eggs, and the eggs into fangs: three generations from each laying. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire><direction type="aim">0</direction><speed>5.5</speed><bulletRef label="sac_huge"/></fire>
    <repeat>
      <times>4</times>
      <action>
        <fire><direction type="sequence">72</direction><speed>5.5</speed><bulletRef label="sac_huge"/></fire>
      </action>
    </repeat>
    <repeat>
      <times>2+$rank</times>
      <action>
        <wait>112-$rank*26</wait>
        <fire><direction type="sequence">108</direction><speed>5.5</speed><bulletRef label="sac_huge"/></fire>
        <repeat>
          <times>4</times>
          <action>
            <fire><direction type="sequence">72</direction><speed>5.5</speed><bulletRef label="sac_huge"/></fire>
          </action>
        </repeat>
      </action>
    </repeat>
    <wait>40</wait>
  </action>

  <bullet label="sac_huge">
    <action>
      <changeSpeed><speed>0</speed><term>60</term></changeSpeed>
      <wait>66</wait>
      <fire><direction type="relative">0</direction><speed>3</speed><bulletRef label="egg_big"/></fire>
      <repeat>
        <times>4</times>
        <action>
          <fire><direction type="sequence">72</direction><speed>3</speed><bulletRef label="egg_big"/></fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="egg_big">
    <action>
      <changeSpeed><speed>0</speed><term>44</term></changeSpeed>
      <wait>60</wait>
      <fire><direction type="relative">0</direction><speed>0.8</speed><bulletRef label="fang_needle"/></fire>
      <repeat>
        <times>9</times>
        <action>
          <fire><direction type="sequence">36</direction><speed>0.8</speed><bulletRef label="fang_needle"/></fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="fang_needle">
    <action>
      <wait>20</wait>
      <changeSpeed><speed>2.4+$rank*0.7</speed><term>50</term></changeSpeed>
    </action>
  </bullet>
</bulletml>

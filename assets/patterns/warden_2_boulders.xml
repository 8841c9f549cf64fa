<?xml version="1.0" encoding="UTF-8"?>
<!-- Three boulders at a time shed grit as they roll, grind to a halt, and shatter. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>3</times>
      <action>
        <fire><direction type="aim">60</direction><speed>6</speed><bulletRef label="boulder_huge"/></fire>
        <repeat>
          <times>2</times>
          <action>
            <fire><direction type="sequence">120</direction><speed>6</speed><bulletRef label="boulder_huge"/></fire>
          </action>
        </repeat>
        <wait>56-$rank*14</wait>
        <fire><direction type="aim">0</direction><speed>4</speed><bulletRef label="boulder_huge"/></fire>
        <repeat>
          <times>2</times>
          <action>
            <fire><direction type="sequence">120</direction><speed>4</speed><bulletRef label="boulder_huge"/></fire>
          </action>
        </repeat>
        <wait>56-$rank*14</wait>
      </action>
    </repeat>
  </action>

  <bullet label="boulder_huge">
    <action>
      <changeSpeed><speed>0</speed><term>84</term></changeSpeed>
      <repeat>
        <times>6</times>
        <action>
          <wait>10</wait>
          <fire><direction type="relative">110</direction><speed>0.4</speed><bulletRef label="grit_small"/></fire>
          <fire><direction type="relative">-110</direction><speed>0.4</speed><bulletRef label="grit_small"/></fire>
        </action>
      </repeat>
      <wait>34</wait>
      <fire>
        <direction type="relative">10</direction>
        <speed>2.4+$rank*0.7</speed>
        <bulletRef label="shard_needle"/>
      </fire>
      <repeat>
        <times>17</times>
        <action>
          <fire>
            <direction type="sequence">20</direction>
            <speed>2.4+$rank*0.7</speed>
            <bulletRef label="shard_needle"/>
          </fire>
        </action>
      </repeat>
      <fire><direction type="relative">0</direction><speed>1.7+$rank*0.5</speed><bulletRef label="chunk_big"/></fire>
      <repeat>
        <times>8</times>
        <action>
          <fire>
            <direction type="sequence">40</direction>
            <speed>1.7+$rank*0.5</speed>
            <bulletRef label="chunk_big"/>
          </fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="grit_small">
    <action>
      <changeSpeed><speed>2+$rank*0.5</speed><term>90</term></changeSpeed>
    </action>
  </bullet>

  <bullet label="shard_needle"/>

  <bullet label="chunk_big"/>
</bulletml>

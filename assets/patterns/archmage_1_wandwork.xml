<?xml version="1.0" encoding="UTF-8"?>
<!-- The player's own tricks: a scatter of sparks, a bolt that homes for a moment, and triggers with a payload. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>3</times>
      <action>
        <actionRef label="scatter"/>
        <wait>30-$rank*10</wait>
        <fire><direction type="aim">30</direction><speed>5</speed><bulletRef label="trigger_big"/></fire>
        <repeat>
          <times>5</times>
          <action>
            <fire><direction type="sequence">60</direction><speed>5</speed><bulletRef label="trigger_big"/></fire>
          </action>
        </repeat>
        <wait>40-$rank*10</wait>
        <repeat>
          <times>5</times>
          <action>
            <fire><direction type="aim">80</direction><speed>4</speed><bulletRef label="seeker_star"/></fire>
            <fire><direction type="aim">-80</direction><speed>4</speed><bulletRef label="seeker_star"/></fire>
            <wait>5</wait>
          </action>
        </repeat>
        <wait>36-$rank*12</wait>
      </action>
    </repeat>
  </action>

  <action label="scatter">
    <fire><direction type="aim">-36</direction><speed>3.9+$rank*0.7</speed><bulletRef label="spark_needle"/></fire>
    <repeat>
      <times>6</times>
      <action>
        <fire>
          <direction type="sequence">12</direction>
          <speed>3.9+$rank*0.7</speed>
          <bulletRef label="spark_needle"/>
        </fire>
      </action>
    </repeat>
    <fire><direction type="aim">-30</direction><speed>3.5+$rank*0.7</speed><bulletRef label="spark_needle"/></fire>
    <repeat>
      <times>5</times>
      <action>
        <fire>
          <direction type="sequence">12</direction>
          <speed>3.5+$rank*0.7</speed>
          <bulletRef label="spark_needle"/>
        </fire>
      </action>
    </repeat>
    <fire><direction type="aim">-36</direction><speed>3.1+$rank*0.7</speed><bulletRef label="spark_needle"/></fire>
    <repeat>
      <times>6</times>
      <action>
        <fire>
          <direction type="sequence">12</direction>
          <speed>3.1+$rank*0.7</speed>
          <bulletRef label="spark_needle"/>
        </fire>
      </action>
    </repeat>
  </action>

  <bullet label="trigger_big">
    <action>
      <changeSpeed><speed>1</speed><term>50</term></changeSpeed>
      <wait>54</wait>
      <fire><direction type="relative">0</direction><speed>2.3+$rank*0.6</speed><bulletRef label="payload"/></fire>
      <repeat>
        <times>13</times>
        <action>
          <fire>
            <direction type="sequence">360/14</direction>
            <speed>2.3+$rank*0.6</speed>
            <bulletRef label="payload"/>
          </fire>
        </action>
      </repeat>
      <fire>
        <direction type="sequence">360/14+180/14</direction>
        <speed>1.9+$rank*0.5</speed>
        <bulletRef label="ember_small"/>
      </fire>
      <repeat>
        <times>13</times>
        <action>
          <fire>
            <direction type="sequence">360/14</direction>
            <speed>1.9+$rank*0.5</speed>
            <bulletRef label="ember_small"/>
          </fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="seeker_star">
    <action>
      <wait>16</wait>
      <changeDirection><direction type="aim">0</direction><term>36</term></changeDirection>
      <wait>36</wait>
      <changeDirection><direction type="aim">0</direction><term>14</term></changeDirection>
    </action>
  </bullet>

  <bullet label="spark_needle"/>

  <bullet label="payload"/>

  <bullet label="ember_small"/>
</bulletml>

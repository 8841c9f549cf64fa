<?xml version="1.0" encoding="UTF-8"?>
<!-- Seeds leave at the golden angle, so spirals appear in both directions. Then the whole head twists. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire><direction type="aim">0</direction><speed>4</speed><bulletRef label="seed"/></fire>
    <repeat>
      <times>13+$rank*4</times>
      <action>
        <repeat>
          <times>10</times>
          <action>
            <repeat>
              <times>4+$rank*1.5</times>
              <action>
                <fire><direction type="sequence">137.508</direction><speed>4</speed><bulletRef label="seed"/></fire>
              </action>
            </repeat>
            <wait>2</wait>
          </action>
        </repeat>
        <wait>2</wait>
        <repeat>
          <times>8</times>
          <action>
            <fire><direction type="sequence">137.508</direction><speed>4</speed><bulletRef label="floret_big"/></fire>
          </action>
        </repeat>
      </action>
    </repeat>
  </action>

  <bullet label="seed">
    <action>
      <actionRef label="grow"/>
    </action>
  </bullet>

  <bullet label="floret_big">
    <action>
      <actionRef label="grow"/>
    </action>
  </bullet>

  <action label="grow">
    <changeSpeed><speed>1.7+$rank*0.4</speed><term>60</term></changeSpeed>
    <wait>110</wait>
    <changeDirection><direction type="sequence">0.5</direction><term>70</term></changeDirection>
    <changeSpeed><speed>2.4+$rank*0.5</speed><term>90</term></changeSpeed>
  </action>
</bulletml>

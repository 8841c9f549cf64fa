<?xml version="1.0" encoding="UTF-8"?>
<!-- Four clouds circle the eye, trailing drizzle, and hurl bolts at the player. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <fire><direction type="aim">45</direction><speed>6</speed><bulletRef label="cloud_huge"/></fire>
    <repeat>
      <times>3</times>
      <action>
        <fire><direction type="sequence">90</direction><speed>6</speed><bulletRef label="cloud_huge"/></fire>
      </action>
    </repeat>
    <wait>380</wait>
  </action>

  <bullet label="cloud_huge">
    <action>
      <wait>28</wait>
      <changeDirection><direction type="relative">90</direction><term>1</term></changeDirection>
      <changeSpeed><speed>2.4</speed><term>1</term></changeSpeed>
      <wait>1</wait>
      <changeDirection><direction type="sequence">0.8</direction><term>340</term></changeDirection>
      <repeat>
        <times>5+$rank*2</times>
        <action>
          <repeat>
            <times>5</times>
            <action>
              <fire>
                <direction type="relative">-120</direction>
                <speed>1.9+$rank*0.5</speed>
                <bulletRef label="drizzle_small"/>
              </fire>
              <repeat>
                <times>2</times>
                <action>
                  <fire>
                    <direction type="sequence">30</direction>
                    <speed>1.9+$rank*0.5</speed>
                    <bulletRef label="drizzle_small"/>
                  </fire>
                </action>
              </repeat>
              <wait>12-$rank*3</wait>
            </action>
          </repeat>
          <fire><direction type="aim">0</direction><speed>3.2+$rank*0.6</speed><bulletRef label="bolt_needle"/></fire>
          <repeat>
            <times>5</times>
            <action>
              <fire>
                <direction type="sequence">0</direction>
                <speed type="sequence">0.25</speed>
                <bulletRef label="bolt_needle"/>
              </fire>
            </action>
          </repeat>
        </action>
      </repeat>
      <fire><direction type="relative">0</direction><speed>2.6</speed><bulletRef label="hail"/></fire>
      <repeat>
        <times>15</times>
        <action>
          <fire><direction type="sequence">22.5</direction><speed>2.6</speed><bulletRef label="hail"/></fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <bullet label="drizzle_small"/>

  <bullet label="bolt_needle"/>

  <bullet label="hail"/>
</bulletml>

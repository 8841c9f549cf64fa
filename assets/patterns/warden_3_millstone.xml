<?xml version="1.0" encoding="UTF-8"?>
<!-- Eight broken spokes grind round while rings of heavy stones roll through them. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top_spokes">
    <changeDirection><direction type="sequence">0.36</direction><term>400</term></changeDirection>
    <repeat>
      <times>7</times>
      <action>
        <repeat>
          <times>7+$rank*3</times>
          <action>
            <fire><direction type="relative">0</direction><speed>3+$rank*0.6</speed><bulletRef label="spoke"/></fire>
            <repeat>
              <times>7</times>
              <action>
                <fire>
                  <direction type="sequence">45</direction>
                  <speed>3+$rank*0.6</speed>
                  <bulletRef label="spoke"/>
                </fire>
              </action>
            </repeat>
            <wait>4</wait>
          </action>
        </repeat>
        <wait>26-$rank*10</wait>
      </action>
    </repeat>
  </action>

  <action label="top_rings">
    <repeat>
      <times>6</times>
      <action>
        <wait>30</wait>
        <fire><direction type="aim">0</direction><speed>1.9+$rank*0.5</speed><bulletRef label="stone_big"/></fire>
        <repeat>
          <times>19</times>
          <action>
            <fire>
              <direction type="sequence">18</direction>
              <speed>1.9+$rank*0.5</speed>
              <bulletRef label="stone_big"/>
            </fire>
          </action>
        </repeat>
        <wait>40</wait>
      </action>
    </repeat>
  </action>

  <bullet label="spoke"/>

  <bullet label="stone_big"/>
</bulletml>

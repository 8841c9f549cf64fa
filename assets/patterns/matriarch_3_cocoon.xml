<?xml version="1.0" encoding="UTF-8"?>
<!-- Strands of silk braid round one another and close into cells, which travel outwards. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>5</times>
      <action>
        <repeat>
          <times>7+$rank*3</times>
          <action>
            <fire>
              <direction type="relative">38</direction>
              <speed>3+$rank*0.5</speed>
              <bulletRef label="strand_small"><param>-1</param></bulletRef>
            </fire>
            <repeat>
              <times>8</times>
              <action>
                <fire>
                  <direction type="sequence">40</direction>
                  <speed>3+$rank*0.5</speed>
                  <bulletRef label="strand_small"><param>-1</param></bulletRef>
                </fire>
              </action>
            </repeat>
            <fire>
              <direction type="relative">-38</direction>
              <speed>3+$rank*0.5</speed>
              <bulletRef label="strand_small"><param>1</param></bulletRef>
            </fire>
            <repeat>
              <times>8</times>
              <action>
                <fire>
                  <direction type="sequence">40</direction>
                  <speed>3+$rank*0.5</speed>
                  <bulletRef label="strand_small"><param>1</param></bulletRef>
                </fire>
              </action>
            </repeat>
            <wait>5</wait>
          </action>
        </repeat>
        <fire><direction type="relative">0</direction><speed>2.5+$rank*0.4</speed><bulletRef label="pupa_big"/></fire>
        <repeat>
          <times>17</times>
          <action>
            <fire>
              <direction type="sequence">20</direction>
              <speed>2.5+$rank*0.4</speed>
              <bulletRef label="pupa_big"/>
            </fire>
          </action>
        </repeat>
        <changeDirection><direction type="relative">20</direction><term>1</term></changeDirection>
        <wait>36-$rank*14</wait>
      </action>
    </repeat>
  </action>

  <bullet label="strand_small">
    <action>
      <repeat>
        <times>4</times>
        <action>
          <changeDirection><direction type="sequence">1.5*$1</direction><term>50</term></changeDirection>
          <wait>51</wait>
          <changeDirection><direction type="sequence">-1.5*$1</direction><term>50</term></changeDirection>
          <wait>51</wait>
        </action>
      </repeat>
    </action>
  </bullet>

  <bullet label="pupa_big"/>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- An orb web grows outwards: ten threads, with silk sagging between them. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>2</times>
      <action>
        <changeDirection><direction type="aim">9</direction><term>1</term></changeDirection>
        <wait>1</wait>
        <repeat>
          <times>3+$rank*1.5</times>
          <action>
            <fire>
              <direction type="relative">0</direction>
              <speed>0</speed>
              <bulletRef label="span"><param>2.2+$rank*0.5</param></bulletRef>
            </fire>
            <repeat>
              <times>9</times>
              <action>
                <fire>
                  <direction type="sequence">36</direction>
                  <speed>0</speed>
                  <bulletRef label="span"><param>2.2+$rank*0.5</param></bulletRef>
                </fire>
              </action>
            </repeat>
            <repeat>
              <times>4</times>
              <action>
                <wait>8</wait>
                <fire>
                  <direction type="relative">18</direction>
                  <speed>(2.2+$rank*0.5)*1.13</speed>
                  <bulletRef label="thread_needle"/>
                </fire>
                <repeat>
                  <times>9</times>
                  <action>
                    <fire>
                      <direction type="sequence">36</direction>
                      <speed>(2.2+$rank*0.5)*1.13</speed>
                      <bulletRef label="thread_needle"/>
                    </fire>
                  </action>
                </repeat>
              </action>
            </repeat>
            <wait>8</wait>
          </action>
        </repeat>
        <wait>60-$rank*25</wait>
      </action>
    </repeat>
  </action>

  <bullet label="span">
    <action>
      <actionRef label="pair"><param>5.5</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>8.5</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>11.5</param><param>$1</param></actionRef>
      <actionRef label="pair"><param>14.5</param><param>$1</param></actionRef>
      <fire><direction type="relative">18</direction><speed>$1*1.13</speed><bulletRef label="knot"/></fire>
      <vanish/>
    </action>
  </bullet>

  <!-- Silk is faster near a thread, so the span sags. Its middle is left open. -->
  <action label="pair">
    <fire>
      <direction type="relative">$1</direction>
      <speed>$2*(1+$1*$1/2500)</speed>
      <bulletRef label="silk_small"/>
    </fire>
    <fire>
      <direction type="relative">-$1</direction>
      <speed>$2*(1+$1*$1/2500)</speed>
      <bulletRef label="silk_small"/>
    </fire>
  </action>

  <bullet label="silk_small"/>

  <bullet label="knot"/>

  <bullet label="thread_needle"/>
</bulletml>

<?xml version="1.0" encoding="UTF-8"?>
<!-- A spiral whips one way and then back, and lightning breaks out of it. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top_wind">
    <repeat>
      <times>2</times>
      <action>
        <actionRef label="whip"><param>1</param></actionRef>
        <actionRef label="whip"><param>-1</param></actionRef>
      </action>
    </repeat>
  </action>

  <action label="top_lightning">
    <wait>40</wait>
    <repeat>
      <times>2</times>
      <action>
        <actionRef label="strike"><param>1</param></actionRef>
        <actionRef label="strike"><param>-1</param></actionRef>
      </action>
    </repeat>
    <wait>60</wait>
  </action>

  <action label="whip">
    <fire><direction type="sequence">0</direction><speed>2</speed><bulletRef label="hail_big"/></fire>
    <repeat>
      <times>4+$rank*1.5</times>
      <action>
        <repeat>
          <times>6</times>
          <action>
            <fire>
              <direction type="sequence">60+0.9*$1</direction>
              <speed>2.5+$rank*0.6</speed>
              <bulletRef label="wind"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>8-$rank*1.5</wait>
      </action>
    </repeat>
    <repeat>
      <times>4+$rank*1.5</times>
      <action>
        <repeat>
          <times>6</times>
          <action>
            <fire>
              <direction type="sequence">60+1.9*$1</direction>
              <speed>2.5+$rank*0.6</speed>
              <bulletRef label="wind"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>8-$rank*1.5</wait>
      </action>
    </repeat>
    <repeat>
      <times>4+$rank*1.5</times>
      <action>
        <repeat>
          <times>6</times>
          <action>
            <fire>
              <direction type="sequence">60+0.9*$1</direction>
              <speed>2.5+$rank*0.6</speed>
              <bulletRef label="wind"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>8-$rank*1.5</wait>
      </action>
    </repeat>
    <fire><direction type="sequence">30</direction><speed>2.5+$rank*0.6</speed><bulletRef label="hail_big"/></fire>
    <repeat>
      <times>11</times>
      <action>
        <fire><direction type="sequence">30</direction><speed>2.5+$rank*0.6</speed><bulletRef label="hail_big"/></fire>
      </action>
    </repeat>
    <wait>6</wait>
  </action>

  <action label="strike">
    <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>12</times>
      <action>
        <fire>
          <direction type="relative">0</direction>
          <speed>4.2+$rank*0.6</speed>
          <bulletRef label="bolt_needle"><param>$1</param></bulletRef>
        </fire>
        <repeat>
          <times>2</times>
          <action>
            <fire>
              <direction type="sequence">120</direction>
              <speed>4.2+$rank*0.6</speed>
              <bulletRef label="bolt_needle"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>4</wait>
      </action>
    </repeat>
    <wait>44</wait>
  </action>

  <bullet label="wind">
    <action>
      <changeDirection><direction type="sequence">-0.3*$1</direction><term>90</term></changeDirection>
    </action>
  </bullet>

  <bullet label="hail_big"/>

  <!-- Every spark of a bolt takes the same path. $1 is the side of the first kink. -->
  <bullet label="bolt_needle">
    <action>
      <wait>16</wait>
      <changeDirection><direction type="relative">34*$1</direction><term>1</term></changeDirection>
      <wait>12</wait>
      <changeDirection><direction type="relative">-66*$1</direction><term>1</term></changeDirection>
      <wait>14</wait>
      <changeDirection><direction type="relative">58*$1</direction><term>1</term></changeDirection>
      <fire>
        <direction type="relative">-22*$1</direction>
        <speed type="relative">0</speed>
        <bulletRef label="fork_needle"><param>-$1</param></bulletRef>
      </fire>
      <wait>15</wait>
      <changeDirection><direction type="relative">-62*$1</direction><term>1</term></changeDirection>
      <wait>11</wait>
      <changeDirection><direction type="relative">70*$1</direction><term>1</term></changeDirection>
      <wait>16</wait>
      <fire>
        <direction type="relative">20*$1</direction>
        <speed type="relative">0</speed>
        <bulletRef label="twig_needle"/>
      </fire>
      <changeDirection><direction type="relative">-56*$1</direction><term>1</term></changeDirection>
      <wait>18</wait>
      <changeDirection><direction type="relative">40*$1</direction><term>1</term></changeDirection>
      <wait>16</wait>
      <changeDirection><direction type="relative">-22*$1</direction><term>1</term></changeDirection>
    </action>
  </bullet>

  <bullet label="fork_needle">
    <action>
      <wait>17</wait>
      <changeDirection><direction type="relative">-52*$1</direction><term>1</term></changeDirection>
      <wait>12</wait>
      <changeDirection><direction type="relative">60*$1</direction><term>1</term></changeDirection>
      <wait>16</wait>
      <fire>
        <direction type="relative">16*$1</direction>
        <speed type="relative">0</speed>
        <bulletRef label="twig_needle"/>
      </fire>
      <changeDirection><direction type="relative">-54*$1</direction><term>1</term></changeDirection>
      <wait>18</wait>
      <changeDirection><direction type="relative">30*$1</direction><term>1</term></changeDirection>
    </action>
  </bullet>

  <bullet label="twig_needle"/>
</bulletml>

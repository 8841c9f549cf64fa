<?xml version="1.0" encoding="UTF-8"?>
<!-- Forked lightning strikes in five directions, one of them near the player. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>2</times>
      <action>
        <actionRef label="strike"><param>1</param></actionRef>
        <actionRef label="strike"><param>-1</param></actionRef>
      </action>
    </repeat>
  </action>

  <action label="strike">
    <changeDirection><direction type="aim">$rand*16-8</direction><term>1</term></changeDirection>
    <wait>1</wait>
    <repeat>
      <times>17+$rank*5</times>
      <action>
        <fire>
          <direction type="relative">0</direction>
          <speed>4.2+$rank*0.6</speed>
          <bulletRef label="bolt_needle"><param>$1</param></bulletRef>
        </fire>
        <repeat>
          <times>4</times>
          <action>
            <fire>
              <direction type="sequence">72</direction>
              <speed>4.2+$rank*0.6</speed>
              <bulletRef label="bolt_needle"><param>$1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>4</wait>
      </action>
    </repeat>
    <fire><direction type="relative">9</direction><speed>2.4+$rank*0.6</speed><bulletRef label="thunder_big"/></fire>
    <repeat>
      <times>19</times>
      <action>
        <fire>
          <direction type="sequence">18</direction>
          <speed>2.4+$rank*0.6</speed>
          <bulletRef label="thunder_big"/>
        </fire>
      </action>
    </repeat>
    <wait>40-$rank*22</wait>
  </action>

  <bullet label="thunder_big"/>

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

<?xml version="1.0" encoding="UTF-8"?>
<!-- Files of spiderlings dart left and right, with a pause before each dart, and pounce at the last. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>4+$rank*2</times>
      <action>
        <repeat>
          <times>5</times>
          <action>
            <fire><direction type="relative">0</direction><speed>9</speed><bulletRef label="spiderling_star"/></fire>
            <repeat>
              <times>9</times>
              <action>
                <fire>
                  <direction type="sequence">36</direction>
                  <speed>9</speed>
                  <bulletRef label="spiderling_star"/>
                </fire>
              </action>
            </repeat>
            <wait>6</wait>
          </action>
        </repeat>
        <changeDirection><direction type="relative">13</direction><term>1</term></changeDirection>
        <wait>50-$rank*18</wait>
      </action>
    </repeat>
  </action>

  <bullet label="spiderling_star">
    <action>
      <changeSpeed><speed>0</speed><term>36</term></changeSpeed>
      <wait>44</wait>
      <actionRef label="dart"><param>50</param></actionRef>
      <actionRef label="dart"><param>-100</param></actionRef>
      <actionRef label="dart"><param>100</param></actionRef>
      <changeDirection><direction type="aim">0</direction><term>1</term></changeDirection>
      <changeSpeed><speed>2.8+$rank*0.8</speed><term>24</term></changeSpeed>
    </action>
  </bullet>

  <action label="dart">
    <changeDirection><direction type="relative">$1</direction><term>1</term></changeDirection>
    <changeSpeed><speed>7</speed><term>1</term></changeSpeed>
    <wait>2</wait>
    <changeSpeed><speed>0</speed><term>26</term></changeSpeed>
    <wait>34</wait>
  </action>
</bulletml>

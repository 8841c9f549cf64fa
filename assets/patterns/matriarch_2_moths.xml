<?xml version="1.0" encoding="UTF-8"?>
<!-- Great moths with spotted wings spread from the matriarch. They lean left and right in turn. -->
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml">
  <action label="top">
    <repeat>
      <times>3+$rank</times>
      <action>
        <fire>
          <direction type="aim">28</direction>
          <speed>0</speed>
          <bulletRef label="moth"><param>3.6+$rank*0.7</param></bulletRef>
        </fire>
        <wait>72-$rank*20</wait>
        <fire>
          <direction type="aim">-28</direction>
          <speed>0</speed>
          <bulletRef label="moth"><param>3.6+$rank*0.7</param></bulletRef>
        </fire>
        <wait>72-$rank*20</wait>
      </action>
    </repeat>
  </action>

  <bullet label="moth">
    <action>
      <actionRef label="pair"><param>30</param><param>$1*0.42</param></actionRef>
      <actionRef label="pair"><param>38</param><param>$1*0.56</param></actionRef>
      <actionRef label="pair"><param>44</param><param>$1*0.7</param></actionRef>
      <actionRef label="pair"><param>48</param><param>$1*0.84</param></actionRef>
      <actionRef label="pair"><param>52</param><param>$1*0.98</param></actionRef>
      <actionRef label="pair"><param>56</param><param>$1*1.1</param></actionRef>
      <actionRef label="pair"><param>62</param><param>$1*1.14</param></actionRef>
      <actionRef label="pair"><param>68</param><param>$1*1.08</param></actionRef>
      <actionRef label="pair"><param>74</param><param>$1*1</param></actionRef>
      <actionRef label="pair"><param>81</param><param>$1*0.92</param></actionRef>
      <actionRef label="pair"><param>89</param><param>$1*0.84</param></actionRef>
      <actionRef label="pair"><param>97</param><param>$1*0.74</param></actionRef>
      <actionRef label="pair"><param>106</param><param>$1*0.6</param></actionRef>
      <actionRef label="pair"><param>118</param><param>$1*0.62</param></actionRef>
      <actionRef label="pair"><param>127</param><param>$1*0.7</param></actionRef>
      <actionRef label="pair"><param>137</param><param>$1*0.75</param></actionRef>
      <actionRef label="pair"><param>147</param><param>$1*0.77</param></actionRef>
      <actionRef label="pair"><param>156</param><param>$1*0.74</param></actionRef>
      <actionRef label="pair"><param>163</param><param>$1*0.63</param></actionRef>
      <actionRef label="pair"><param>167</param><param>$1*0.5</param></actionRef>
      <actionRef label="spots"><param>66</param><param>$1*0.8</param></actionRef>
      <actionRef label="spots"><param>143</param><param>$1*0.55</param></actionRef>
      <fire><direction type="relative">12</direction><speed>$1*0.45</speed><bulletRef label="body_needle"/></fire>
      <repeat>
        <times>4</times>
        <action>
          <fire>
            <direction type="sequence">0</direction>
            <speed type="sequence">$1*0.07</speed>
            <bulletRef label="body_needle"/>
          </fire>
        </action>
      </repeat>
      <fire><direction type="relative">-12</direction><speed>$1*0.45</speed><bulletRef label="body_needle"/></fire>
      <repeat>
        <times>4</times>
        <action>
          <fire>
            <direction type="sequence">0</direction>
            <speed type="sequence">$1*0.07</speed>
            <bulletRef label="body_needle"/>
          </fire>
        </action>
      </repeat>
      <fire><direction type="relative">180</direction><speed>$1*0.45</speed><bulletRef label="body_needle"/></fire>
      <repeat>
        <times>3</times>
        <action>
          <fire>
            <direction type="sequence">0</direction>
            <speed type="sequence">$1*0.07</speed>
            <bulletRef label="body_needle"/>
          </fire>
        </action>
      </repeat>
      <vanish/>
    </action>
  </bullet>

  <action label="pair">
    <fire><direction type="relative">$1</direction><speed>$2</speed><bulletRef label="scale"/></fire>
    <fire><direction type="relative">-$1</direction><speed>$2</speed><bulletRef label="scale"/></fire>
    <fire><direction type="relative">$1</direction><speed>$2*0.93</speed><bulletRef label="dust_small"/></fire>
    <fire><direction type="relative">-$1</direction><speed>$2*0.93</speed><bulletRef label="dust_small"/></fire>
  </action>

  <action label="spots">
    <fire><direction type="relative">$1</direction><speed>$2</speed><bulletRef label="spot_big"/></fire>
    <fire><direction type="relative">-$1</direction><speed>$2</speed><bulletRef label="spot_big"/></fire>
  </action>

  <bullet label="scale"/>

  <bullet label="dust_small"/>

  <bullet label="spot_big"/>

  <bullet label="body_needle"/>
</bulletml>

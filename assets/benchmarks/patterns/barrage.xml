<?xml version="1.0" encoding="UTF-8"?>
<!-- 40 bullets a frame that each curve and change speed for 400 frames: 16,000 at once. -->
<bulletml>
  <action label="top">
    <repeat><times>99999</times><action>
      <repeat><times>40</times><action>
        <fire><direction type="sequence">9.1</direction><bulletRef label="curl"/></fire>
      </action></repeat>
      <wait>1</wait>
    </action></repeat>
  </action>
  <bullet label="curl">
    <action>
      <repeat><times>10</times><action>
        <changeDirection><direction type="relative">20</direction><term>40</term></changeDirection>
        <changeSpeed><speed>1 + $rand</speed><term>40</term></changeSpeed>
        <wait>40</wait>
      </action></repeat>
      <vanish/>
    </action>
  </bullet>
</bulletml>

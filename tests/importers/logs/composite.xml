<?xml version="1.0"?>
<PhoronixTestSuite>
  <System><Identifier>old</Identifier><Software>Kernel: 6.1</Software><TimeStamp>2026-05-01 10:00:00</TimeStamp></System>
  <System><Identifier>new</Identifier><Software>Kernel: 6.6</Software><TimeStamp>2026-05-01 11:00:00</TimeStamp></System>
  <Result>
    <Title>Store</Title><Arguments>--password hunter2</Arguments><Description>Inserts</Description>
    <Scale>Seconds</Scale><Proportion>LIB</Proportion><DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry><Identifier>old</Identifier><Value>10.1</Value><RawString>10.0:10.1:10.2</RawString></Entry>
      <Entry><Identifier>new</Identifier><Value>12.0</Value><RawString>12.0:12.0:12.0</RawString></Entry>
    </Data>
  </Result>
  <Result>
    <Title>Store</Title><Description>Overall</Description>
    <Scale>Marks</Scale><Proportion>HIB</Proportion><DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry><Identifier>old</Identifier><Value>500</Value><RawString></RawString></Entry>
      <Entry><Identifier>new</Identifier><Value>450</Value><RawString></RawString></Entry>
    </Data>
  </Result>
</PhoronixTestSuite>

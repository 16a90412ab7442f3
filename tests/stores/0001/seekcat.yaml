assistant:
  embeddings: none
bot: true
fetch:
  host_delay: 0
heartbeat: never
model: null
shelters:
- name: Maple
  url: http://127.0.0.13:20813/maple/wsAdoptableAnimals2.aspx?species=Cat&site=&authkey=madeupkey00000000000000000000000000000000000000001
- name: Empty
  url: http://127.0.0.13:20813/empty/wsAdoptableAnimals2.aspx?species=Cat&site=&authkey=madeupkey00000000000000000000000000000000000000001
- name: Broken
  url: http://127.0.0.13:20813/broken/wsAdoptableAnimals2.aspx?species=Cat&site=&authkey=madeupkey00000000000000000000000000000000000000001
- feed: &id001
    id: id
    name: name
    sex: sex
  name: Oak
  url: http://127.0.0.13:20813/oak.csv
- feed: *id001
  name: Pine
  url: http://127.0.0.13:20813/pine.csv
subscribers:
- name: Home
  telegram: '100'
- name: Sleeper
  quiet_hours: 09:00-12:00
  telegram: '200'
- name: Blocked
  telegram: '300'
- digest: daily
  name: Reader
  telegram: '400'
- name: Paused
  telegram: '500'
- name: New name
  quiet_hours: 09:00-12:00
  telegram: '600'

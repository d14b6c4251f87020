<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-karyodesk-case">
    <comment>Karyodesk case</comment>
    <icon name="karyodesk"/>
    <glob pattern="*.karyo"/>
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="KARY"/>
      </match>
    </magic>
  </mime-type>
</mime-info>

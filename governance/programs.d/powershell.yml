# PowerShell's cmdlets and their aliases, in lower case. A parameter that is not spelled out here is not understood.
programs:
  cmdlet:
    options: { -erroraction -ea -warningaction -encoding: value, -verbose: flag }
    commands:
      get-content gc cat type:
        does: nothing
        operands: read
        options: { -path -literalpath: read, -totalcount -head -first -tail -last -readcount: value, -raw -force -wait: flag }
      import-csv: { does: nothing, operands: read, options: { -path -literalpath: read, -delimiter: value } }
      select-string sls:
        does: nothing
        operands: value read
        options:
          -path -literalpath: read
          -pattern: value first
          -context -exclude: value
          -simplematch -casesensitive -list -notmatch -allmatches -quiet -raw: flag
      get-childitem gci ls dir get-item gi:
        does: nothing
        operands: list
        options:
          -path -literalpath -filter -include: list
          -exclude -depth: value
          -recurse -r -force -file -directory -name -hidden: flag
      test-path resolve-path split-path join-path get-filehash get-acl:
        does: nothing
        operands: list
        options: { -path -literalpath -childpath: list, -pathtype -algorithm: value, -leaf -parent -relative: flag }
      get-location gl pwd get-date get-command gcm get-process gps get-service get-host get-member gm:
        { does: nothing, options: { -name -format -id: value, -all: flag } }
      write-output write-host echo: { does: nothing, options: { -foregroundcolor: value, -nonewline: flag } }
      select-object select sort-object group-object group measure-object measure get-unique:
        does: nothing
        options:
          -first -last -skip -index -property -expandproperty: value
          -unique -descending -line -word -character -sum -average -maximum -minimum -noelement: flag
      where-object where: { does: nothing, options: { -property -eq -ne -gt -ge -lt -le -like -notlike -match -notmatch: value } }
      format-table ft format-list fl format-wide out-string out-null out-host convertfrom-json convertto-json:
        { does: nothing, options: { -property -depth -width: value, -autosize -wrap -hidetableheaders -compress -stream: flag } }

- id: cobol-fields-through-working-storage
  kind: mainframe
  why: >-
    A paragraph that is performed twice keeps its two callers' fields apart, a group move carries each field by its
    bytes, and OPEN gives the direction although both DDs have DISP=OLD.
  files:
    jcl/BILL.jcl: |
      //BILL     JOB (1),'BILLING'
      //RATE     EXEC PGM=RATER
      //USAGE    DD DSN=TEL.USAGE(0),DISP=OLD
      //         DD DSN=TEL.ROAMING,DISP=OLD
      //BILLS    DD DSN=TEL.BILLS(+1),DISP=OLD
      //UNUSED   DD DSN=TEL.OTHER,DISP=(NEW,CATLG)
    copy/USEREC.cpy: |2
             01  :P:-REC.
                 05  :P:-WHO.
                     10  :P:-AREA    PIC X(3).
                     10  :P:-LINE    PIC X(7).
                 05  :P:-FROM        PIC 9(8).
                 05  :P:-TO          PIC 9(8).
                 05  :P:-MINUTES     PIC S9(5) COMP-3.
                 05  :P:-KIND        PIC X.
                     88  IS-BILLED   VALUE 'B'.
    src/RATER.cbl: |
      000100 IDENTIFICATION DIVISION.                                         RATER001
      000200 PROGRAM-ID. RATER.
      000300 AUTHOR. DON'T COPY THIS.
             ENVIRONMENT DIVISION.
             INPUT-OUTPUT SECTION.
             FILE-CONTROL.
                 SELECT USE-FILE ASSIGN TO UT-S-USAGE.
                 SELECT BILL-FILE ASSIGN TO BILLS.
             DATA DIVISION.
             FILE SECTION.
             FD  USE-FILE.
                 COPY USEREC REPLACING ==:P:== BY ==USE==.
             FD  BILL-FILE.
             01  BILL-REC.
                 05  BILL-WHO.
                     10  BILL-AREA   PIC X(3).
                     10  BILL-LINE   PIC X(7).
                 05  BILL-FROM       PIC 9(8).
                 05  BILL-TO         PIC 9(8).
                 05  BILL-AMOUNT     PIC 9(5)V99.
             WORKING-STORAGE SECTION.
             01  WS-IN               PIC 9(8).
             01  WS-OUT              PIC 9(8).
             PROCEDURE DIVISION.
                 OPEN INPUT USE-FILE OUTPUT BILL-FILE.
             NEXT-ONE.
                 READ USE-FILE AT END GO TO DONE.
                 IF IS-BILLED PERFORM RATE-ONE.
                 GO TO NEXT-ONE.
             RATE-ONE.
                 MOVE USE-WHO TO BILL-WHO
            *    MOVE USE-KIND TO BILL-AREA
                 MOVE USE-FROM TO WS-IN PERFORM SHIFT
                 MOVE WS-OUT TO BILL-FROM
                 MOVE USE-TO TO WS-IN PERFORM SHIFT
                 MOVE WS-OUT TO BILL-TO
                 COMPUTE BILL-AMOUNT ROUNDED = USE-MINUTES * 0.25
                 WRITE BILL-REC.
             SHIFT.
                 ADD 1 WS-IN GIVING WS-OUT.
             DONE.
                 STOP RUN.
  reads: [tel.usage, tel.roaming]
  writes: [tel.bills]
  names: [mvs://default TEL.BILLS, mvs://default TEL.ROAMING, mvs://default TEL.USAGE]
  columns:
    - tel.usage.use-area -> tel.bills.bill-area
    - tel.usage.use-line -> tel.bills.bill-line
    - tel.usage.use-from -> tel.bills.bill-from
    - tel.usage.use-to -> tel.bills.bill-to
    - tel.usage.use-minutes -> tel.bills.bill-amount
    - tel.roaming.use-area -> tel.bills.bill-area
    - tel.roaming.use-line -> tel.bills.bill-line
    - tel.roaming.use-from -> tel.bills.bill-from
    - tel.roaming.use-to -> tel.bills.bill-to
    - tel.roaming.use-minutes -> tel.bills.bill-amount
  indirect: [tel.usage.use-kind -> tel.bills FILTER, tel.roaming.use-kind -> tel.bills FILTER]
  subtypes: {tel.usage.use-area -> tel.bills.bill-area: IDENTITY, tel.usage.use-to -> tel.bills.bill-to: TRANSFORMATION}
  lines: {tel.usage.use-minutes -> tel.bills.bill-amount: "src/RATER.cbl:37"}
  schemas: {tel.bills: [BILL-AREA, BILL-LINE, BILL-FROM, BILL-TO, BILL-AMOUNT]}
  jobs:
    - jcl/BILL.jcl#BILL.RATE reads tel.usage
    - jcl/BILL.jcl#BILL.RATE reads tel.roaming
    - jcl/BILL.jcl#BILL.RATE writes tel.bills
  executes: [jcl/BILL.jcl#BILL.RATE -> src/RATER.cbl]
  gaps: []

- id: cobol-cursor-to-file-and-file-to-a-called-insert
  kind: mainframe
  why: Fields pass from a cursor to a record, and from a record through a called program's parameters to a table.
  files:
    SYNC.jcl: |
      //SYNC     JOB (1)
      //RUN      EXEC PGM=IKJEFT01
      //SYSTSIN  DD *
        DSN SYSTEM(DB2P)
        RUN PROGRAM(SYNC) PLAN(SYNC)
      /*
      //NEWS     DD DSN=CRM.NEWS,DISP=SHR
      //LIST     DD DSN=CRM.LIST,DISP=(NEW,CATLG)
    sync.cob: |
      identification division.
      program-id. sync.
      environment division.
      input-output section.
      file-control.
        select news assign to news.
        select listing assign to list.
      data division.
      file section.
      fd news.
      01 news-rec pic x(30).
      fd listing.
      01 list-rec pic x(30).
      working-storage section.
      01 person.
         05 p-id   pic 9(10).
         05 p-name pic x(20).
      01 line-out.
         05 l-name pic x(20).
         05 l-id   pic 9(10).
      01 ws-ind pic s9(4) comp.
      01 ws-saver pic x(8) value 'SAVER'.
        exec sql declare c1 cursor with hold for
          select id, name from crm.person where active = 'Y' with ur
        end-exec.
      procedure division.
        read news into person  *> the record is described here
        call ws-saver using p-name, p-id
        exec sql open c1 end-exec
        exec sql fetch c1 into :l-id, :l-name :ws-ind end-exec
        write list-rec from line-out
        goback.
    saver.cob: |
      identification division.
      program-id. saver.
      data division.
      linkage section.
      01 a-name pic x(20).
      01 a-id pic 9(10).
      procedure division using a-name a-id.
        exec sql insert into crm.arrival (id, name, seen) values (:a-id, upper(:a-name), current date) end-exec
        goback.
  reads: [crm.news, crm.person]
  writes: [crm.list, crm.arrival]
  columns:
    - crm.news.p-id -> crm.arrival.id
    - crm.news.p-name -> crm.arrival.name
    - crm.person.id -> crm.list.l-id
    - crm.person.name -> crm.list.l-name
  executes: [SYNC.jcl#SYNC.RUN -> sync.cob, sync.cob -> saver.cob]
  gaps: []

- id: cics-files-through-their-definitions
  kind: mainframe
  why: A defined file is its dataset, one that is not keeps its CICS name, and LENGTH reaches over the next fields.
  files:
    defs.csd: |
      * DEFINE FILE(AUDIT) DSNAME(OLD.AUDIT)
      DEFINE FILE(ACCOUNT) GROUP(BANK)
             DSNAME(BANK.ACCOUNT.KSDS)
    INQ.cbl: |2
             IDENTIFICATION DIVISION.
             PROGRAM-ID. INQ.
             DATA DIVISION.
             WORKING-STORAGE SECTION.
             01  WS-FILE  PIC X(8) VALUE 'ACCOUNT '.
             01  ACCT.
                 05  ACCT-ID   PIC X(8).
                 05  ACCT-BAL  PIC 9(7).
             01  NOTE.
                 05  ACCT-BAL  PIC 9(7).
                 05  ACCT-ID   PIC X(8).
             PROCEDURE DIVISION.
                 Exec CICS Read Dataset(WS-FILE) Into(ACCT)
                      Ridfld(ACCT-ID OF ACCT) End-Exec
                 MOVE CORRESPONDING ACCT TO NOTE
                 EXEC CICS WRITE FILE('AUDIT') FROM(ACCT-BAL OF NOTE)
                      LENGTH(15) END-EXEC
                 EXEC CICS XCTL PROGRAM('MENU') END-EXEC.
  reads: [bank.account.ksds]
  writes: [audit]
  names: [cics://default AUDIT, mvs://default BANK.ACCOUNT.KSDS]
  columns:
    - bank.account.ksds.acct-id -> audit.acct-id
    - bank.account.ksds.acct-bal -> audit.acct-bal
  gaps: ["job_not_found INQ.cbl:18"]

- id: jcl-catalogued-procedure-overrides-and-utilities
  kind: mainframe
  why: >-
    EXEC wins over a default and that over SET, an override replaces one dataset of a concatenation, a temporary dataset
    is traced through, and an unknown program is a gap rather than a guess from DISP.
  files:
    proc/MERGER.prc: |
      //MERGER   PROC ENV=TEST,DAY=MON
      //SORT     EXEC PGM=SORT
      //SORTIN   DD DSN=&ENV..EAST.&DAY,DISP=SHR
      //         DD DSN=&ENV..WEST.&DAY,DISP=SHR
      //SORTOUT  DD DSN=&&BOTH,DISP=(,PASS)
      //SYSIN    DD DSN=LIB.CNTL(BYKEY),DISP=SHR
      //KEEP     EXEC PGM=IEBGENER
      //SYSUT1   DD DSN=&&BOTH,DISP=(OLD,DELETE)
      //SYSUT2   DD DSN=&ENV..&AREA..ALL(+1),    THE NEXT GENERATION
      //*           DSN=NOT.THIS,
      //            DISP=(NEW,CATLG)
    cntl/BYKEY.txt: " SORT FIELDS=(1,8,CH,A)\n"
    NIGHT.jcl: |
      //NIGHT    JOB (1),USER=OPS,PASSWORD=Zq7wXk2p
      //         SET AREA=SALES,DAY=SUN
      //MERGE    EXEC MERGER,ENV=PROD
      //SORT.SORTIN DD
      //         DD DSN=PROD.SOUTH.&DAY,DISP=SHR
      //LOAD     EXEC PGM=IDCAMS
      //IN       DD DSN=*.MERGE.KEEP.SYSUT2,DISP=SHR
      //SYSIN    DD *
        DELETE PROD.SALES.OLD /* REPRO IDS(A.B) ODS(C.D) */
        REPRO INFILE(IN) -
              OUTDATASET(PROD.SALES.KSDS)
      //OTHER    EXEC PGM=VENDOR
      //OUT      DD DSN=PROD.MAYBE,DISP=(NEW,CATLG)
  reads: [prod.east.mon, prod.south.sun]
  writes: [prod.sales.all, prod.sales.ksds]
  relations:
    - NIGHT.jcl#NIGHT schedules NIGHT.jcl#NIGHT.MERGE.SORT
    - NIGHT.jcl#NIGHT schedules NIGHT.jcl#NIGHT.MERGE.KEEP
    - NIGHT.jcl#NIGHT schedules NIGHT.jcl#NIGHT.LOAD
    - NIGHT.jcl#NIGHT schedules NIGHT.jcl#NIGHT.OTHER
    - NIGHT.jcl#NIGHT.MERGE.KEEP depends_on NIGHT.jcl#NIGHT.MERGE.SORT
    - NIGHT.jcl#NIGHT.LOAD depends_on NIGHT.jcl#NIGHT.MERGE.KEEP
    - NIGHT.jcl#NIGHT.OTHER depends_on NIGHT.jcl#NIGHT.LOAD
  gaps: ["job_not_found NIGHT.jcl:12", "star_unresolved proc/MERGER.prc:9", "star_unresolved NIGHT.jcl:5", "star_unresolved proc/MERGER.prc:3"]
  absent: [Zq7wXk2p, TEST.EAST]

- id: cobol-that-no-jcl-runs
  kind: mainframe
  why: Its files are holes that name the program and the DD; a sort's procedures carry fields; a lost copybook is a gap.
  files:
    TOP.cbl: |2
             ID DIVISION.
             PROGRAM-ID. TOP.
             ENVIRONMENT DIVISION.
             FILE-CONTROL.
                 SELECT SCORES ASSIGN TO SCORES.
                 SELECT WORK ASSIGN TO SORTWK1.
                 SELECT RANKS ASSIGN TO 'out/ranks.dat'.
             DATA DIVISION.
             FILE SECTION.
             FD  SCORES.
             01  S.  05 S-NAME PIC X(9).  05 S-POINTS PIC 999.
             SD  WORK.
             01  W.  05 W-POINTS PIC 999.  05 W-NAME PIC X(9).
             FD  RANKS.
             01  R.  05 R-POINTS PIC 999.  05 R-NAME PIC X(9).
             WORKING-STORAGE SECTION.
                 COPY LOST.
             PROCEDURE DIVISION.
                 SORT WORK ON DESCENDING KEY W-POINTS
                     INPUT PROCEDURE IS FEED GIVING RANKS
                 STOP RUN.
             FEED.
                 READ SCORES
                 MOVE S-NAME TO W-NAME MOVE S-POINTS TO W-POINTS
                 RELEASE W.
  reads: ["{TOP.SCORES}"]
  writes: [out/ranks.dat]
  columns: ["{TOP.SCORES}.s-name -> out/ranks.dat.r-name", "{TOP.SCORES}.s-points -> out/ranks.dat.r-points"]
  gaps: ["include_not_found TOP.cbl:17", "template_hole TOP.cbl:23"]

- id: cobol-sql-that-starts-otherwise
  kind: mainframe
  why: A query may stand in SET, in VALUES, or behind a comment or Oracle's AT; a statement that we do not know is a gap.
  files:
    A.cbl: |2
             PROGRAM-ID. A.
             DATA DIVISION.
             WORKING-STORAGE SECTION.
             01  WS-A PIC 9(9).
             01  WS-B PIC 9(9).
             01  WS-C PIC 9(9).
             01  WS-D PIC 9(9).
                 EXEC SQL BEGIN DECLARE SECTION END-EXEC.
             PROCEDURE DIVISION.
                 EXEC SQL WHENEVER SQLERROR CONTINUE END-EXEC
                 EXEC SQL SET :WS-A = (SELECT MAX(ID) FROM S.ONE) END-EXEC
                 EXEC SQL VALUES (SELECT MAX(ID) FROM S.TWO) INTO :WS-B
                 END-EXEC
                 EXEC SQL -- don't select into :WS-A from here
                      SELECT ID INTO :WS-C FROM S.THREE END-EXEC
                 EXEC SQL SET :WS-D = :WS-C + 1 END-EXEC
                 EXEC SQL AT REMOTE-DB INSERT INTO S.OUT (A, B, C)
                      VALUES (:WS-A, :WS-B, :WS-D) END-EXEC
                 EXEC SQL SET :WS-D = CURRENT TIMESTAMP END-EXEC
                 EXEC SQL EXCHANGE DATA BETWEEN TABLE S.X AND S.Y END-EXEC
                 EXEC SQL COMMIT WORK END-EXEC
                 GOBACK.
  reads: [s.one, s.two, s.three]
  writes: [s.out]
  columns: [s.one.id -> s.out.a, s.two.id -> s.out.b, s.three.id -> s.out.c]
  gaps: ["statement_unsupported A.cbl:20"]

- id: cobol-db2-durations-and-operators
  kind: mainframe
  why: DB2 has durations in the singular and after a variable, CONCAT as an operator, and rows in sets.
  files:
    A.cbl: |2
             PROGRAM-ID. A.
             DATA DIVISION.
             WORKING-STORAGE SECTION.
             01  WS-N PIC 9(9).
             01  WS-T PIC X(9).
             PROCEDURE DIVISION.
                 EXEC SQL DELETE FROM S.OLD
                   WHERE SEEN < CURRENT DATE - 1 YEAR
                      OR MADE < CURRENT DATE - :WS-N DAYS END-EXEC
                 EXEC SQL SELECT FIRST CONCAT ' ' CONCAT LAST INTO :WS-T
                   FROM S.PERSON FETCH FIRST ROW ONLY END-EXEC
                 EXEC SQL INSERT INTO S.LOG (ID, WHO, DUE, BY_WHOM)
                   VALUES (NEXT VALUE FOR S.SEQ, :WS-T,
                           CURRENT DATE + 1 MONTH, CURRENT SQLID)
                   FOR :WS-N ROWS NOT ATOMIC CONTINUE ON SQLEXCEPTION
                 END-EXEC
                 GOBACK.
  reads: [s.person]
  writes: [s.old, s.log]
  columns: [s.person.first -> s.log.who, s.person.last -> s.log.who]
  gaps: []

- id: cobol-copy-by-path
  kind: mainframe
  why: A copybook may be named by its path.
  files:
    copy/rec.cpy: |2
             01  :P:-REC.
                 05  :P:-ID PIC X(3).
    src/a.cbl: |2
             PROGRAM-ID. A.
             FILE-CONTROL.
                 SELECT I ASSIGN TO "in.dat".
                 SELECT O ASSIGN TO "out.dat".
             DATA DIVISION.
             FILE SECTION.
             FD  I.
                 COPY "../copy/rec.cpy" REPLACING ==:P:== BY ==I==.
             FD  O.
                 COPY "copy/rec.cpy" REPLACING ==:P:== BY ==O==.
             PROCEDURE DIVISION.
                 READ I MOVE I-ID TO O-ID WRITE O-REC.
  reads: [in.dat]
  writes: [out.dat]
  columns: [in.dat.i-id -> out.dat.o-id]
  gaps: []

- id: jcl-compile-link-and-go
  kind: mainframe
  why: IBM's procedure is not among the files, but it runs the program that it compiles. One that only compiles runs none.
  files:
    RUN.jcl: |
      //RUN      JOB (1)
      //BUILD    EXEC IGYWCL
      //COBOL.SYSIN DD DSN=MY.CBL(COPIER),DISP=SHR
      //ALL      EXEC IGYWCLG
      //COBOL.SYSIN DD DSN=MY.CBL(COPIER),DISP=SHR
      //GO.IN    DD DSN=MY.IN,DISP=SHR
      //GO.OUT   DD DSN=MY.OUT,DISP=OLD
      //GO.SYSIN DD DUMMY
      //LOST     EXEC IGYWCLG,SRC=OTHER
      //GO.IN    DD DSN=MY.MORE,DISP=SHR
    COPIER.cbl: |2
             PROGRAM-ID. COPIER.
             FILE-CONTROL.
                 SELECT I ASSIGN TO IN.
                 SELECT O ASSIGN TO OUT.
             PROCEDURE DIVISION.
                 OPEN INPUT I OUTPUT O.
  reads: [my.in]
  writes: [my.out]
  executes: [RUN.jcl#RUN.ALL -> COPIER.cbl]
  gaps: ["job_not_found RUN.jcl:9"]

- id: jcl-procedure-with-a-required-symbol
  kind: mainframe
  why: An empty default waits for a caller, so it is a hole where nothing calls the procedure.
  files:
    COPY.jcl: |
      //COPY     PROC HLQ=
      //GEN      EXEC PGM=IEBGENER
      //SYSUT1   DD DSN=&HLQ..IN,DISP=SHR
      //SYSUT2   DD DSN=ALL.OUT,DISP=OLD
  reads: ["{HLQ}.IN"]
  writes: [all.out]
  gaps: ["template_hole COPY.jcl:3", "star_unresolved COPY.jcl:4"]

- id: jcl-program-whose-file-has-another-name
  kind: mainframe
  why: A step names the PROGRAM-ID, which outside a mainframe need not be the file's name.
  files:
    RUN.jcl: |
      //RUN      JOB (1)
      //ONE      EXEC PGM=CUSTRPT
      //IN       DD DSN=MY.IN,DISP=SHR
    src/customer-report.cbl: |2
             PROGRAM-ID. CUSTRPT.
             FILE-CONTROL.
                 SELECT I ASSIGN TO IN.
             PROCEDURE DIVISION.
                 OPEN INPUT I.
  reads: [my.in]
  writes: []
  executes: [RUN.jcl#RUN.ONE -> src/customer-report.cbl]
  gaps: []

- id: cobol-paths-in-variables-tabs-and-code-after-a-return
  kind: mainframe
  why: >-
    A path may be moved to the variable that ASSIGN names, a line with tabs has no margin, and a second entry or an
    error handler follows a statement that leaves.
  files:
    A.cbl: |2
             PROGRAM-ID. A.
             FILE-CONTROL.
                 SELECT I ASSIGN TO "in.dat".
                 SELECT O ASSIGN TO WS-PATH.
             DATA DIVISION.
             FILE SECTION.
             FD  I.
             01  I-REC.  05 I-ID PIC X(3).
             FD  O.
             01  O-REC.  05 O-ID PIC X(3).
             WORKING-STORAGE SECTION.
             01  WS-PATH PIC X(80) VALUE SPACES.
             PROCEDURE DIVISION.
                 MOVE "data/out.dat" TO WS-PATH
                 READ I MOVE I-ID TO O-ID
             								WRITE O-REC
                 GOBACK.
                 ENTRY 'OTHER'.
                 EXEC CICS XCTL PROGRAM('A') NOHANDLE END-EXEC
                 EXEC SQL DELETE FROM S.T END-EXEC.
  reads: [in.dat]
  writes: [data/out.dat, s.t]
  columns: [in.dat.i-id -> out.dat.o-id]
  gaps: []

- id: jcl-rename-locked-unload-and-tso-script
  kind: mainframe
  why: A rename moves the data, only a query takes the next SYSREC, and a script among idle commands is still a gap.
  files:
    J.jcl: |
      //J        JOB (1)
      //UNLOAD   EXEC PGM=IKJEFT01
      //SYSREC00 DD DSN=X.NEW,DISP=OLD
      //SYSTSIN  DD *
        DSN SYSTEM(D)
        RUN PROGRAM(DSNTIAUL) PLAN(X) -
           PARMS('SQL')
        END
      //SYSIN    DD *
        LOCK TABLE S.U IN SHARE MODE;
        SELECT A FROM S.U;
      //RENAME   EXEC PGM=IDCAMS
      //SYSIN    DD *
        ALTER X.NEW -
          NEWNAME(X.LIVE)
      //SCRIPT   EXEC PGM=IKJEFT01
      //SYSTSIN  DD *
        FREE FI(X)
        %LOADER
  reads: [s.u]
  writes: [x.new, x.live]
  columns: [s.u.a -> x.new.a]
  optional: [x.new.a -> x.live.a]
  gaps: ["star_unresolved J.jcl:15", "operation_unsupported J.jcl:19"]

- id: jcl-path-and-load-by-template
  kind: mainframe
  why: A path leads to its entry's records, and a load whose input is no DD is a gap.
  files:
    J.jcl: |
      //J        JOB (1)
      //PATH     EXEC PGM=IDCAMS
      //SYSIN    DD *
        DEFINE PATH (NAME(X.PATH) -
          PATHENTRY(X.AIX))
      //LOAD     EXEC PGM=DSNUTILB
      //SYSIN    DD *
        TEMPLATE T1 DSN X.UNLOADED
        LOAD DATA INDDN T1 INTO TABLE S.U
  reads: [x.aix]
  writes: [x.path, s.u]
  gaps: ["operation_unsupported J.jcl:4", "operation_unsupported J.jcl:9"]

- id: cobol-copybook-with-a-field-named-like-the-header
  kind: mainframe
  why: A field whose name ends in PROGRAM-ID does not make its copybook a program.
  files:
    LOGREC.cpy: |2
             01  LOG-REC.
                 05 LOG-PROGRAM-ID PIC X(8).
    LOGGER.cbl: |2
             IDENTIFICATION DIVISION.
             PROGRAM-ID. LOGGER.
             DATA DIVISION.
             WORKING-STORAGE SECTION.
             COPY LOGREC.
             PROCEDURE DIVISION.
                 EXEC SQL SELECT NAME INTO :LOG-PROGRAM-ID
                   FROM S.JOBS END-EXEC
                 EXEC SQL INSERT INTO S.LOG (PGM)
                   VALUES (:LOG-PROGRAM-ID) END-EXEC.
  reads: [s.jobs]
  writes: [s.log]
  columns: [s.jobs.name -> s.log.pgm]
  gaps: []

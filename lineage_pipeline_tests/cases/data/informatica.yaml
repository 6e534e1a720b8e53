# Informatica PowerCenter exports, without the attributes that say nothing about lineage.

- id: informatica-expressions-and-variable-ports
  kind: informatica
  why: Links rename ports. A variable port carries values with no link, also from the row before.
  files:
    m_fares.XML: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="RIDES">
          <SOURCEFIELD NAME ="ID"/>
          <SOURCEFIELD NAME ="KM"/>
          <SOURCEFIELD NAME ="RATE"/>
          <SOURCEFIELD NAME ="KIND"/>
          <SOURCEFIELD NAME ="NOTE"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="FARES">
          <TARGETFIELD NAME ="RIDE"/>
          <TARGETFIELD NAME ="FARE"/>
          <TARGETFIELD NAME ="LAST_KM"/>
          <TARGETFIELD NAME ="SEQ"/>
          <TARGETFIELD NAME ="TOTAL"/>
        </TARGET>
        <MAPPING NAME ="m_fares">
          <INSTANCE NAME ="RIDES" TRANSFORMATION_NAME ="RIDES" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_RIDES" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ID" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="KM" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="RATE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="KIND" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="NOTE" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_RIDES" TRANSFORMATION_NAME ="sq_RIDES" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ID" FROMINSTANCE ="RIDES" TOFIELD ="ID" TOINSTANCE ="sq_RIDES"/>
          <CONNECTOR FROMFIELD ="KM" FROMINSTANCE ="RIDES" TOFIELD ="KM" TOINSTANCE ="sq_RIDES"/>
          <CONNECTOR FROMFIELD ="RATE" FROMINSTANCE ="RIDES" TOFIELD ="RATE" TOINSTANCE ="sq_RIDES"/>
          <CONNECTOR FROMFIELD ="KIND" FROMINSTANCE ="RIDES" TOFIELD ="KIND" TOINSTANCE ="sq_RIDES"/>
          <CONNECTOR FROMFIELD ="NOTE" FROMINSTANCE ="RIDES" TOFIELD ="NOTE" TOINSTANCE ="sq_RIDES"/>
          <TRANSFORMATION NAME ="exp" TYPE ="Expression">
            <TRANSFORMFIELD NAME ="RIDE_ID" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="KM" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="RATE" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="KIND" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="v_before" PORTTYPE ="LOCAL VARIABLE" EXPRESSION ="v_km"/>
            <TRANSFORMFIELD NAME ="v_km" PORTTYPE ="LOCAL VARIABLE" EXPRESSION ="km"/>
            <TRANSFORMFIELD NAME ="v_net" PORTTYPE ="LOCAL VARIABLE" EXPRESSION ="KM * RATE -- NOTE"/>
            <TRANSFORMFIELD NAME ="v_sum" PORTTYPE ="LOCAL VARIABLE" EXPRESSION ="v_sum + v_net"/>
            <TRANSFORMFIELD NAME ="FARE" PORTTYPE ="OUTPUT" EXPRESSION ="IIF(KIND = &apos;free&apos;, 0, v_net)"/>
            <TRANSFORMFIELD NAME ="LAST_KM" PORTTYPE ="OUTPUT" EXPRESSION ="v_before"/>
            <TRANSFORMFIELD NAME ="TOTAL" PORTTYPE ="OUTPUT" EXPRESSION ="v_sum"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="exp" TRANSFORMATION_NAME ="exp" TRANSFORMATION_TYPE ="Expression" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="seq" TYPE ="Sequence">
            <TRANSFORMFIELD NAME ="NEXTVAL" PORTTYPE ="OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="seq" TRANSFORMATION_NAME ="seq" TRANSFORMATION_TYPE ="Sequence" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="FARES" TRANSFORMATION_NAME ="FARES" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ID" FROMINSTANCE ="sq_RIDES" TOFIELD ="RIDE_ID" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="KM" FROMINSTANCE ="sq_RIDES" TOFIELD ="KM" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="RATE" FROMINSTANCE ="sq_RIDES" TOFIELD ="RATE" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="KIND" FROMINSTANCE ="sq_RIDES" TOFIELD ="KIND" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="RIDE_ID" FROMINSTANCE ="exp" TOFIELD ="RIDE" TOINSTANCE ="FARES"/>
          <CONNECTOR FROMFIELD ="FARE" FROMINSTANCE ="exp" TOFIELD ="FARE" TOINSTANCE ="FARES"/>
          <CONNECTOR FROMFIELD ="LAST_KM" FROMINSTANCE ="exp" TOFIELD ="LAST_KM" TOINSTANCE ="FARES"/>
          <CONNECTOR FROMFIELD ="TOTAL" FROMINSTANCE ="exp" TOFIELD ="TOTAL" TOINSTANCE ="FARES"/>
          <CONNECTOR FROMFIELD ="NEXTVAL" FROMINSTANCE ="seq" TOFIELD ="SEQ" TOINSTANCE ="FARES"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [rides]
  writes: [fares]
  columns: [rides.id -> fares.ride, rides.km -> fares.fare, rides.rate -> fares.fare, rides.km -> fares.last_km,
    rides.km -> fares.total, rides.rate -> fares.total]
  indirect: [rides.kind -> fares.fare CONDITIONAL]
  subtypes: {rides.id -> fares.ride: IDENTITY, rides.km -> fares.last_km: TRANSFORMATION}
  lines: {rides.rate -> fares.fare: "m_fares.XML:41"}
  jobs: [m_fares.XML#SHOP.m_fares reads rides, m_fares.XML#SHOP.m_fares writes fares]
  formats: {m_fares.XML: informatica}

- id: informatica-override-by-position
  kind: informatica
  why: An override feeds the ports that are connected onwards by position, and replaces the designed source. The export has no suffix.
  files:
    exports/STOPS: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="STOPS">
          <SOURCEFIELD NAME ="CODE"/>
          <SOURCEFIELD NAME ="SPARE"/>
          <SOURCEFIELD NAME ="TITLE"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="STOP_DIM">
          <TARGETFIELD NAME ="CODE"/>
          <TARGETFIELD NAME ="TITLE"/>
        </TARGET>
        <MAPPING NAME ="m_stops">
          <INSTANCE NAME ="STOPS" TRANSFORMATION_NAME ="STOPS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_STOPS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="CODE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="SPARE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="TITLE" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Sql Query" VALUE ="SELECT h.title, UPPER(h.code) code&#xD;&#xA;FROM halts h&#xD;&#xA;WHERE EXISTS (SELECT * FROM lines l WHERE l.halt = h.id)"/>
            <TABLEATTRIBUTE NAME ="Pre SQL" VALUE ="INSERT INTO halts (title) SELECT label FROM new_halts"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_STOPS" TRANSFORMATION_NAME ="sq_STOPS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="CODE" FROMINSTANCE ="STOPS" TOFIELD ="CODE" TOINSTANCE ="sq_STOPS"/>
          <CONNECTOR FROMFIELD ="SPARE" FROMINSTANCE ="STOPS" TOFIELD ="SPARE" TOINSTANCE ="sq_STOPS"/>
          <CONNECTOR FROMFIELD ="TITLE" FROMINSTANCE ="STOPS" TOFIELD ="TITLE" TOINSTANCE ="sq_STOPS"/>
          <INSTANCE NAME ="STOP_DIM" TRANSFORMATION_NAME ="STOP_DIM" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="TITLE" FROMINSTANCE ="sq_STOPS" TOFIELD ="TITLE" TOINSTANCE ="STOP_DIM"/>
          <CONNECTOR FROMFIELD ="CODE" FROMINSTANCE ="sq_STOPS" TOFIELD ="CODE" TOINSTANCE ="STOP_DIM"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [halts, lines, new_halts]
  writes: [stop_dim, halts]
  columns: [halts.title -> stop_dim.code, halts.code -> stop_dim.title, new_halts.label -> halts.title]

- id: informatica-qualifier-joins
  kind: informatica
  why: A qualifier joins by the user's condition, in SQL or in braces, or else by the definitions' keys.
  files:
    joins.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="BUS">
          <SOURCEFIELD NAME ="ID"/>
          <SOURCEFIELD NAME ="PLATE"/>
        </SOURCE>
        <SOURCE DATABASETYPE ="Oracle" NAME ="TRIP">
          <SOURCEFIELD NAME ="KM"/>
          <SOURCEFIELD NAME ="STATE"/>
          <SOURCEFIELD NAME ="BUS_ID" REFERENCEDTABLE ="BUS" REFERENCEDFIELD ="ID"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="BY_KEY">
          <TARGETFIELD NAME ="PLATE"/>
          <TARGETFIELD NAME ="KM"/>
        </TARGET>
        <TARGET DATABASETYPE ="Oracle" NAME ="BY_HAND">
          <TARGETFIELD NAME ="PLATE"/>
          <TARGETFIELD NAME ="KM"/>
        </TARGET>
        <MAPPING NAME ="m_by_key">
          <INSTANCE NAME ="BUS" TRANSFORMATION_NAME ="BUS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <INSTANCE NAME ="TRIP" TRANSFORMATION_NAME ="TRIP" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="PLATE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="KM" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Source Filter" VALUE ="TRIP.STATE = &apos;done&apos; -- only those"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq" TRANSFORMATION_NAME ="sq" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="BY_KEY" TRANSFORMATION_NAME ="BY_KEY" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="PLATE" FROMINSTANCE ="BUS" TOFIELD ="PLATE" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="KM" FROMINSTANCE ="TRIP" TOFIELD ="KM" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="PLATE" FROMINSTANCE ="sq" TOFIELD ="PLATE" TOINSTANCE ="BY_KEY"/>
          <CONNECTOR FROMFIELD ="KM" FROMINSTANCE ="sq" TOFIELD ="KM" TOINSTANCE ="BY_KEY"/>
        </MAPPING>
        <MAPPING NAME ="m_by_hand">
          <INSTANCE NAME ="BUS" TRANSFORMATION_NAME ="BUS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <INSTANCE NAME ="TRIP" TRANSFORMATION_NAME ="TRIP" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="PLATE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="KM" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="User Defined Join" VALUE ="{ BUS LEFT OUTER JOIN TRIP ON BUS.ID = TRIP.BUS_ID }"/>
            <TABLEATTRIBUTE NAME ="Number Of Sorted Ports" VALUE ="1"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq" TRANSFORMATION_NAME ="sq" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="BY_HAND" TRANSFORMATION_NAME ="BY_HAND" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="PLATE" FROMINSTANCE ="BUS" TOFIELD ="PLATE" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="KM" FROMINSTANCE ="TRIP" TOFIELD ="KM" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="PLATE" FROMINSTANCE ="sq" TOFIELD ="PLATE" TOINSTANCE ="BY_HAND"/>
          <CONNECTOR FROMFIELD ="KM" FROMINSTANCE ="sq" TOFIELD ="KM" TOINSTANCE ="BY_HAND"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [bus, trip]
  writes: [by_key, by_hand]
  columns: [bus.plate -> by_key.plate, trip.km -> by_key.km, bus.plate -> by_hand.plate, trip.km -> by_hand.km]
  indirect: [bus.id -> by_key FILTER, trip.bus_id -> by_key FILTER, trip.state -> by_key FILTER,
    bus.id -> by_hand JOIN, trip.bus_id -> by_hand JOIN, bus.plate -> by_hand SORT]

- id: informatica-lookups
  kind: informatica
  why: A connected lookup is a join. One that an expression calls gives its return port, and its keys only choose the row.
  files:
    m_sales.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="TICKETS">
          <SOURCEFIELD NAME ="ZONE"/>
          <SOURCEFIELD NAME ="CURRENCY"/>
          <SOURCEFIELD NAME ="PRICE"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="SALES">
          <TARGETFIELD NAME ="ZONE_NAME"/>
          <TARGETFIELD NAME ="EUROS"/>
        </TARGET>
        <TRANSFORMATION NAME ="lkp_shared" REUSABLE ="YES" TYPE ="Lookup Procedure">
          <TRANSFORMFIELD NAME ="in_CUR" PORTTYPE ="INPUT"/>
          <TRANSFORMFIELD NAME ="CUR" PORTTYPE ="LOOKUP"/>
          <TRANSFORMFIELD NAME ="RATE" PORTTYPE ="LOOKUP/RETURN/OUTPUT"/>
          <TRANSFORMFIELD NAME ="UNSELECTED" PORTTYPE ="LOOKUP/OUTPUT"/>
          <TABLEATTRIBUTE NAME ="Lookup table name" VALUE ="RATES"/>
          <TABLEATTRIBUTE NAME ="Lookup Sql Override" VALUE ="SELECT bid AS RATE, iso AS CUR FROM quotes ORDER BY 2 --"/>
          <TABLEATTRIBUTE NAME ="Lookup condition" VALUE ="CUR = in_CUR"/>
        </TRANSFORMATION>
        <MAPPING NAME ="m_sales">
          <INSTANCE NAME ="TICKETS" TRANSFORMATION_NAME ="TICKETS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_TICKETS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ZONE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="CURRENCY" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="PRICE" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_TICKETS" TRANSFORMATION_NAME ="sq_TICKETS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ZONE" FROMINSTANCE ="TICKETS" TOFIELD ="ZONE" TOINSTANCE ="sq_TICKETS"/>
          <CONNECTOR FROMFIELD ="CURRENCY" FROMINSTANCE ="TICKETS" TOFIELD ="CURRENCY" TOINSTANCE ="sq_TICKETS"/>
          <CONNECTOR FROMFIELD ="PRICE" FROMINSTANCE ="TICKETS" TOFIELD ="PRICE" TOINSTANCE ="sq_TICKETS"/>
          <TRANSFORMATION NAME ="lkp_zone" TYPE ="Lookup Procedure">
            <TRANSFORMFIELD NAME ="in_ZONE" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="ID" PORTTYPE ="LOOKUP/OUTPUT"/>
            <TRANSFORMFIELD NAME ="TITLE" PORTTYPE ="LOOKUP/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Lookup table name" VALUE ="ZONES"/>
            <TABLEATTRIBUTE NAME ="Lookup condition" VALUE ="ID = in_ZONE"/>
            <TABLEATTRIBUTE NAME ="Lookup Source Filter" VALUE ="IS_OPEN = 1"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="lkp_zone" TRANSFORMATION_NAME ="lkp_zone" TRANSFORMATION_TYPE ="Lookup Procedure" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="lkp_rate" TRANSFORMATION_NAME ="lkp_shared" TRANSFORMATION_TYPE ="Lookup Procedure" TYPE ="TRANSFORMATION" REUSABLE ="YES"/>
          <TRANSFORMATION NAME ="exp" TYPE ="Expression">
            <TRANSFORMFIELD NAME ="CURRENCY" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="PRICE" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="EUROS" PORTTYPE ="OUTPUT" EXPRESSION ="PRICE * :LKP.LKP_RATE(CURRENCY)"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="exp" TRANSFORMATION_NAME ="exp" TRANSFORMATION_TYPE ="Expression" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="SALES" TRANSFORMATION_NAME ="SALES" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ZONE" FROMINSTANCE ="sq_TICKETS" TOFIELD ="in_ZONE" TOINSTANCE ="lkp_zone"/>
          <CONNECTOR FROMFIELD ="CURRENCY" FROMINSTANCE ="sq_TICKETS" TOFIELD ="CURRENCY" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="PRICE" FROMINSTANCE ="sq_TICKETS" TOFIELD ="PRICE" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="TITLE" FROMINSTANCE ="lkp_zone" TOFIELD ="ZONE_NAME" TOINSTANCE ="SALES"/>
          <CONNECTOR FROMFIELD ="EUROS" FROMINSTANCE ="exp" TOFIELD ="EUROS" TOINSTANCE ="SALES"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [tickets, zones, quotes]
  writes: [sales]
  columns: [zones.title -> sales.zone_name, tickets.price -> sales.euros, quotes.bid -> sales.euros]
  indirect: [tickets.zone -> sales JOIN, zones.id -> sales JOIN, zones.is_open -> sales FILTER,
    tickets.currency -> sales.euros CONDITIONAL, quotes.iso -> sales.euros CONDITIONAL]
  allowed: {indirect: [quotes.iso -> sales SORT]}

- id: informatica-joiner-aggregator-router
  kind: informatica
  why: Each group of a router has its own condition, and the default group has them all.
  files:
    m_depots.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="DEPOT">
          <SOURCEFIELD NAME ="ID"/>
          <SOURCEFIELD NAME ="CITY"/>
        </SOURCE>
        <SOURCE DATABASETYPE ="Oracle" NAME ="FUEL">
          <SOURCEFIELD NAME ="DEPOT_ID"/>
          <SOURCEFIELD NAME ="LITRES"/>
          <SOURCEFIELD NAME ="GRADE"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="BIG">
          <TARGETFIELD NAME ="CITY"/>
        </TARGET>
        <TARGET DATABASETYPE ="Oracle" NAME ="NAMED">
          <TARGETFIELD NAME ="LITRES"/>
        </TARGET>
        <TARGET DATABASETYPE ="Oracle" NAME ="REST">
          <TARGETFIELD NAME ="LITRES"/>
        </TARGET>
        <MAPPING NAME ="m_depots">
          <INSTANCE NAME ="DEPOT" TRANSFORMATION_NAME ="DEPOT" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_DEPOT" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ID" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="CITY" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_DEPOT" TRANSFORMATION_NAME ="sq_DEPOT" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ID" FROMINSTANCE ="DEPOT" TOFIELD ="ID" TOINSTANCE ="sq_DEPOT"/>
          <CONNECTOR FROMFIELD ="CITY" FROMINSTANCE ="DEPOT" TOFIELD ="CITY" TOINSTANCE ="sq_DEPOT"/>
          <INSTANCE NAME ="FUEL" TRANSFORMATION_NAME ="FUEL" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_FUEL" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="DEPOT_ID" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="LITRES" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="GRADE" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_FUEL" TRANSFORMATION_NAME ="sq_FUEL" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="DEPOT_ID" FROMINSTANCE ="FUEL" TOFIELD ="DEPOT_ID" TOINSTANCE ="sq_FUEL"/>
          <CONNECTOR FROMFIELD ="LITRES" FROMINSTANCE ="FUEL" TOFIELD ="LITRES" TOINSTANCE ="sq_FUEL"/>
          <CONNECTOR FROMFIELD ="GRADE" FROMINSTANCE ="FUEL" TOFIELD ="GRADE" TOINSTANCE ="sq_FUEL"/>
          <TRANSFORMATION NAME ="jnr" TYPE ="Joiner">
            <TRANSFORMFIELD NAME ="ID" PORTTYPE ="INPUT/OUTPUT/MASTER"/>
            <TRANSFORMFIELD NAME ="CITY" PORTTYPE ="INPUT/OUTPUT/MASTER"/>
            <TRANSFORMFIELD NAME ="DEPOT_ID" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="LITRES" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="GRADE" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Join Condition" VALUE ="ID = DEPOT_ID"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="jnr" TRANSFORMATION_NAME ="jnr" TRANSFORMATION_TYPE ="Joiner" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="agg" TYPE ="Aggregator">
            <TRANSFORMFIELD NAME ="CITY" PORTTYPE ="INPUT/OUTPUT" EXPRESSION ="CITY" EXPRESSIONTYPE ="GROUPBY"/>
            <TRANSFORMFIELD NAME ="LITRES" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="GRADE" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="TOTAL" PORTTYPE ="OUTPUT" EXPRESSION ="SUM(LITRES, GRADE &gt; 1)"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="agg" TRANSFORMATION_NAME ="agg" TRANSFORMATION_TYPE ="Aggregator" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="rtr" TYPE ="Router">
            <GROUP NAME ="INPUT" TYPE ="INPUT"/>
            <GROUP EXPRESSION ="TOTAL &gt; 9" NAME ="BIG" TYPE ="OUTPUT"/>
            <GROUP EXPRESSION ="NOT ISNULL(CITY)" NAME ="NAMED" TYPE ="OUTPUT"/>
            <GROUP NAME ="DEFAULT1" TYPE ="OUTPUT/DEFAULT"/>
            <TRANSFORMFIELD NAME ="CITY" PORTTYPE ="INPUT" GROUP ="INPUT"/>
            <TRANSFORMFIELD NAME ="TOTAL" PORTTYPE ="INPUT" GROUP ="INPUT"/>
            <TRANSFORMFIELD NAME ="CITY1" PORTTYPE ="OUTPUT" GROUP ="BIG" REF_FIELD ="CITY"/>
            <TRANSFORMFIELD NAME ="TOTAL3" PORTTYPE ="OUTPUT" GROUP ="NAMED" REF_FIELD ="TOTAL"/>
            <TRANSFORMFIELD NAME ="TOTAL2" PORTTYPE ="OUTPUT" GROUP ="DEFAULT1" REF_FIELD ="TOTAL"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="rtr" TRANSFORMATION_NAME ="rtr" TRANSFORMATION_TYPE ="Router" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="BIG" TRANSFORMATION_NAME ="BIG" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <INSTANCE NAME ="NAMED" TRANSFORMATION_NAME ="NAMED" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <INSTANCE NAME ="REST" TRANSFORMATION_NAME ="REST" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ID" FROMINSTANCE ="sq_DEPOT" TOFIELD ="ID" TOINSTANCE ="jnr"/>
          <CONNECTOR FROMFIELD ="CITY" FROMINSTANCE ="sq_DEPOT" TOFIELD ="CITY" TOINSTANCE ="jnr"/>
          <CONNECTOR FROMFIELD ="DEPOT_ID" FROMINSTANCE ="sq_FUEL" TOFIELD ="DEPOT_ID" TOINSTANCE ="jnr"/>
          <CONNECTOR FROMFIELD ="LITRES" FROMINSTANCE ="sq_FUEL" TOFIELD ="LITRES" TOINSTANCE ="jnr"/>
          <CONNECTOR FROMFIELD ="GRADE" FROMINSTANCE ="sq_FUEL" TOFIELD ="GRADE" TOINSTANCE ="jnr"/>
          <CONNECTOR FROMFIELD ="CITY" FROMINSTANCE ="jnr" TOFIELD ="CITY" TOINSTANCE ="agg"/>
          <CONNECTOR FROMFIELD ="LITRES" FROMINSTANCE ="jnr" TOFIELD ="LITRES" TOINSTANCE ="agg"/>
          <CONNECTOR FROMFIELD ="GRADE" FROMINSTANCE ="jnr" TOFIELD ="GRADE" TOINSTANCE ="agg"/>
          <CONNECTOR FROMFIELD ="CITY" FROMINSTANCE ="agg" TOFIELD ="CITY" TOINSTANCE ="rtr"/>
          <CONNECTOR FROMFIELD ="TOTAL" FROMINSTANCE ="agg" TOFIELD ="TOTAL" TOINSTANCE ="rtr"/>
          <CONNECTOR FROMFIELD ="CITY1" FROMINSTANCE ="rtr" TOFIELD ="CITY" TOINSTANCE ="BIG"/>
          <CONNECTOR FROMFIELD ="TOTAL3" FROMINSTANCE ="rtr" TOFIELD ="LITRES" TOINSTANCE ="NAMED"/>
          <CONNECTOR FROMFIELD ="TOTAL2" FROMINSTANCE ="rtr" TOFIELD ="LITRES" TOINSTANCE ="REST"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [depot, fuel]
  writes: [big, named, rest]
  columns: [depot.city -> big.city, fuel.litres -> named.litres, fuel.litres -> rest.litres]
  indirect: [depot.id -> big JOIN, fuel.depot_id -> big JOIN, depot.city -> big GROUP_BY, fuel.litres -> big FILTER, fuel.grade -> big FILTER,
    depot.id -> named JOIN, fuel.depot_id -> named JOIN, depot.city -> named GROUP_BY, depot.city -> named FILTER,
    fuel.grade -> named.litres CONDITIONAL, depot.id -> rest JOIN, fuel.depot_id -> rest JOIN, depot.city -> rest GROUP_BY,
    depot.city -> rest FILTER, fuel.litres -> rest FILTER, fuel.grade -> rest FILTER, fuel.grade -> rest.litres CONDITIONAL]
  subtypes: {fuel.litres -> rest.litres: AGGREGATION}

- id: informatica-union-normalizer-rank
  kind: informatica
  why: A union matches ports by their position in each group, and a normalizer makes rows of a field's occurrences.
  files:
    m_loads.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="TRAMS">
          <SOURCEFIELD NAME ="LINE"/>
          <SOURCEFIELD NAME ="AM"/>
          <SOURCEFIELD NAME ="PM"/>
        </SOURCE>
        <SOURCE DATABASETYPE ="Oracle" NAME ="FERRIES">
          <SOURCEFIELD NAME ="RIDERS"/>
          <SOURCEFIELD NAME ="ROUTE"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="LOADS">
          <TARGETFIELD NAME ="LINE"/>
          <TARGETFIELD NAME ="RIDERS"/>
          <TARGETFIELD NAME ="PLACE"/>
        </TARGET>
        <MAPPING NAME ="m_loads">
          <INSTANCE NAME ="TRAMS" TRANSFORMATION_NAME ="TRAMS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_TRAMS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="LINE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="AM" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="PM" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_TRAMS" TRANSFORMATION_NAME ="sq_TRAMS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="LINE" FROMINSTANCE ="TRAMS" TOFIELD ="LINE" TOINSTANCE ="sq_TRAMS"/>
          <CONNECTOR FROMFIELD ="AM" FROMINSTANCE ="TRAMS" TOFIELD ="AM" TOINSTANCE ="sq_TRAMS"/>
          <CONNECTOR FROMFIELD ="PM" FROMINSTANCE ="TRAMS" TOFIELD ="PM" TOINSTANCE ="sq_TRAMS"/>
          <INSTANCE NAME ="FERRIES" TRANSFORMATION_NAME ="FERRIES" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_FERRIES" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="RIDERS" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="ROUTE" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_FERRIES" TRANSFORMATION_NAME ="sq_FERRIES" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="RIDERS" FROMINSTANCE ="FERRIES" TOFIELD ="RIDERS" TOINSTANCE ="sq_FERRIES"/>
          <CONNECTOR FROMFIELD ="ROUTE" FROMINSTANCE ="FERRIES" TOFIELD ="ROUTE" TOINSTANCE ="sq_FERRIES"/>
          <TRANSFORMATION NAME ="nrm" TYPE ="Normalizer">
            <TRANSFORMFIELD NAME ="LINE_in" PORTTYPE ="INPUT" REF_SOURCE_FIELD ="LINE"/>
            <TRANSFORMFIELD NAME ="N_in1" PORTTYPE ="INPUT" REF_SOURCE_FIELD ="N"/>
            <TRANSFORMFIELD NAME ="N_in2" PORTTYPE ="INPUT" REF_SOURCE_FIELD ="N"/>
            <TRANSFORMFIELD NAME ="LINE" PORTTYPE ="OUTPUT" REF_SOURCE_FIELD ="LINE"/>
            <TRANSFORMFIELD NAME ="N" PORTTYPE ="OUTPUT" REF_SOURCE_FIELD ="N"/>
            <TRANSFORMFIELD NAME ="GCID_N" PORTTYPE ="GENERATED COLUMN ID/OUTPUT" REF_SOURCE_FIELD ="N"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="nrm" TRANSFORMATION_NAME ="nrm" TRANSFORMATION_TYPE ="Normalizer" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="uni" TYPE ="Custom Transformation" TEMPLATENAME ="Union Transformation">
            <TRANSFORMFIELD NAME ="LINE" PORTTYPE ="OUTPUT" GROUP ="OUTPUT"/>
            <TRANSFORMFIELD NAME ="N" PORTTYPE ="OUTPUT" GROUP ="OUTPUT"/>
            <TRANSFORMFIELD NAME ="PART" PORTTYPE ="OUTPUT" GROUP ="OUTPUT"/>
            <TRANSFORMFIELD NAME ="LINE2" PORTTYPE ="INPUT" GROUP ="A"/>
            <TRANSFORMFIELD NAME ="N2" PORTTYPE ="INPUT" GROUP ="A"/>
            <TRANSFORMFIELD NAME ="PART2" PORTTYPE ="INPUT" GROUP ="A"/>
            <TRANSFORMFIELD NAME ="LINE3" PORTTYPE ="INPUT" GROUP ="B"/>
            <TRANSFORMFIELD NAME ="N3" PORTTYPE ="INPUT" GROUP ="B"/>
            <TRANSFORMFIELD NAME ="PART3" PORTTYPE ="INPUT" GROUP ="B"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="uni" TRANSFORMATION_NAME ="uni" TRANSFORMATION_TYPE ="Custom Transformation" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="rnk" TYPE ="Rank">
            <TRANSFORMFIELD NAME ="RANKINDEX" PORTTYPE ="OUTPUT" EXPRESSION ="RANKINDEX" EXPRESSIONTYPE ="RANKINDEX"/>
            <TRANSFORMFIELD NAME ="N" PORTTYPE ="INPUT/OUTPUT" EXPRESSION ="N" EXPRESSIONTYPE ="RANKPORT"/>
            <TRANSFORMFIELD NAME ="LINE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="PART" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="rnk" TRANSFORMATION_NAME ="rnk" TRANSFORMATION_TYPE ="Rank" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="LOADS" TRANSFORMATION_NAME ="LOADS" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="LINE" FROMINSTANCE ="sq_TRAMS" TOFIELD ="LINE_in" TOINSTANCE ="nrm"/>
          <CONNECTOR FROMFIELD ="AM" FROMINSTANCE ="sq_TRAMS" TOFIELD ="N_in1" TOINSTANCE ="nrm"/>
          <CONNECTOR FROMFIELD ="PM" FROMINSTANCE ="sq_TRAMS" TOFIELD ="N_in2" TOINSTANCE ="nrm"/>
          <CONNECTOR FROMFIELD ="LINE" FROMINSTANCE ="nrm" TOFIELD ="LINE2" TOINSTANCE ="uni"/>
          <CONNECTOR FROMFIELD ="N" FROMINSTANCE ="nrm" TOFIELD ="N2" TOINSTANCE ="uni"/>
          <CONNECTOR FROMFIELD ="GCID_N" FROMINSTANCE ="nrm" TOFIELD ="PART2" TOINSTANCE ="uni"/>
          <CONNECTOR FROMFIELD ="RIDERS" FROMINSTANCE ="sq_FERRIES" TOFIELD ="N3" TOINSTANCE ="uni"/>
          <CONNECTOR FROMFIELD ="ROUTE" FROMINSTANCE ="sq_FERRIES" TOFIELD ="LINE3" TOINSTANCE ="uni"/>
          <CONNECTOR FROMFIELD ="LINE" FROMINSTANCE ="uni" TOFIELD ="LINE" TOINSTANCE ="rnk"/>
          <CONNECTOR FROMFIELD ="N" FROMINSTANCE ="uni" TOFIELD ="N" TOINSTANCE ="rnk"/>
          <CONNECTOR FROMFIELD ="PART" FROMINSTANCE ="uni" TOFIELD ="PART" TOINSTANCE ="rnk"/>
          <CONNECTOR FROMFIELD ="LINE" FROMINSTANCE ="rnk" TOFIELD ="LINE" TOINSTANCE ="LOADS"/>
          <CONNECTOR FROMFIELD ="N" FROMINSTANCE ="rnk" TOFIELD ="RIDERS" TOINSTANCE ="LOADS"/>
          <CONNECTOR FROMFIELD ="PART" FROMINSTANCE ="rnk" TOFIELD ="PART" TOINSTANCE ="LOADS"/>
          <CONNECTOR FROMFIELD ="RANKINDEX" FROMINSTANCE ="rnk" TOFIELD ="PLACE" TOINSTANCE ="LOADS"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [trams, ferries]
  writes: [loads]
  columns: [trams.line -> loads.line, ferries.route -> loads.line, trams.am -> loads.riders, trams.pm -> loads.riders,
    ferries.riders -> loads.riders]
  indirect: [trams.am -> loads FILTER, trams.pm -> loads FILTER, ferries.riders -> loads FILTER,
    trams.am -> loads.place WINDOW, trams.pm -> loads.place WINDOW, ferries.riders -> loads.place WINDOW]

- id: informatica-update-strategies
  kind: informatica
  why: Rows that are only deleted store no column, and an update override says itself what it sets.
  files:
    m_cards.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="CHANGES">
          <SOURCEFIELD NAME ="CARD"/>
          <SOURCEFIELD NAME ="HOLDER"/>
          <SOURCEFIELD NAME ="NOTE"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="CARDS">
          <TARGETFIELD NAME ="ID" KEYTYPE ="PRIMARY KEY"/>
          <TARGETFIELD NAME ="HOLDER"/>
          <TARGETFIELD NAME ="NOTE"/>
        </TARGET>
        <TARGET DATABASETYPE ="Oracle" NAME ="BLOCKED">
          <TARGETFIELD NAME ="ID" KEYTYPE ="PRIMARY KEY"/>
          <TARGETFIELD NAME ="NOTE"/>
        </TARGET>
        <MAPPING NAME ="m_cards">
          <INSTANCE NAME ="CHANGES" TRANSFORMATION_NAME ="CHANGES" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_CHANGES" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="CARD" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="HOLDER" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="NOTE" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_CHANGES" TRANSFORMATION_NAME ="sq_CHANGES" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="CARD" FROMINSTANCE ="CHANGES" TOFIELD ="CARD" TOINSTANCE ="sq_CHANGES"/>
          <CONNECTOR FROMFIELD ="HOLDER" FROMINSTANCE ="CHANGES" TOFIELD ="HOLDER" TOINSTANCE ="sq_CHANGES"/>
          <CONNECTOR FROMFIELD ="NOTE" FROMINSTANCE ="CHANGES" TOFIELD ="NOTE" TOINSTANCE ="sq_CHANGES"/>
          <TRANSFORMATION NAME ="upd" TYPE ="Update Strategy">
            <TRANSFORMFIELD NAME ="CARD" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="HOLDER" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="NOTE" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Update Strategy Expression" VALUE ="DD_UPDATE"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="upd" TRANSFORMATION_NAME ="upd" TRANSFORMATION_TYPE ="Update Strategy" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="del" TYPE ="Update Strategy">
            <TRANSFORMFIELD NAME ="CARD" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="NOTE" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Update Strategy Expression" VALUE ="DD_DELETE"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="del" TRANSFORMATION_NAME ="del" TRANSFORMATION_TYPE ="Update Strategy" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="CARDS" TRANSFORMATION_NAME ="CARDS" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET">
            <TABLEATTRIBUTE NAME ="Update Override" VALUE ="UPDATE CARDS SET OWNER = :TU.HOLDER WHERE ID = :TU.ID"/>
          </INSTANCE>
          <INSTANCE NAME ="BLOCKED" TRANSFORMATION_NAME ="BLOCKED" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="CARD" FROMINSTANCE ="sq_CHANGES" TOFIELD ="CARD" TOINSTANCE ="upd"/>
          <CONNECTOR FROMFIELD ="HOLDER" FROMINSTANCE ="sq_CHANGES" TOFIELD ="HOLDER" TOINSTANCE ="upd"/>
          <CONNECTOR FROMFIELD ="NOTE" FROMINSTANCE ="sq_CHANGES" TOFIELD ="NOTE" TOINSTANCE ="upd"/>
          <CONNECTOR FROMFIELD ="CARD" FROMINSTANCE ="sq_CHANGES" TOFIELD ="CARD" TOINSTANCE ="del"/>
          <CONNECTOR FROMFIELD ="NOTE" FROMINSTANCE ="sq_CHANGES" TOFIELD ="NOTE" TOINSTANCE ="del"/>
          <CONNECTOR FROMFIELD ="CARD" FROMINSTANCE ="upd" TOFIELD ="ID" TOINSTANCE ="CARDS"/>
          <CONNECTOR FROMFIELD ="HOLDER" FROMINSTANCE ="upd" TOFIELD ="HOLDER" TOINSTANCE ="CARDS"/>
          <CONNECTOR FROMFIELD ="NOTE" FROMINSTANCE ="upd" TOFIELD ="NOTE" TOINSTANCE ="CARDS"/>
          <CONNECTOR FROMFIELD ="CARD" FROMINSTANCE ="del" TOFIELD ="ID" TOINSTANCE ="BLOCKED"/>
          <CONNECTOR FROMFIELD ="NOTE" FROMINSTANCE ="del" TOFIELD ="NOTE" TOINSTANCE ="BLOCKED"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [changes]
  writes: [cards, blocked]
  columns: [changes.holder -> cards.owner]
  indirect: [changes.card -> cards FILTER, changes.card -> blocked FILTER]

- id: informatica-mapplet-through-a-shortcut
  kind: informatica
  why: Two uses of one mapplet stay apart. It lies in another folder and another export, as does the source.
  files:
    shared/library.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="COMMON">
        <SOURCE DATABASETYPE ="Oracle" NAME ="CREW">
          <SOURCEFIELD NAME ="GIVEN"/>
          <SOURCEFIELD NAME ="FAMILY"/>
        </SOURCE>
        <MAPPLET NAME ="mplt_trim">
          <TRANSFORMATION NAME ="IN" TYPE ="Input Transformation">
            <TRANSFORMFIELD NAME ="TEXT" PORTTYPE ="OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="IN" TRANSFORMATION_NAME ="IN" TRANSFORMATION_TYPE ="Input Transformation" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="exp" TYPE ="Expression">
            <TRANSFORMFIELD NAME ="TEXT" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="CLEAN" PORTTYPE ="OUTPUT" EXPRESSION ="LTRIM(TEXT)"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="exp" TRANSFORMATION_NAME ="exp" TRANSFORMATION_TYPE ="Expression" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="OUT" TYPE ="Output Transformation">
            <TRANSFORMFIELD NAME ="TEXT" PORTTYPE ="INPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="OUT" TRANSFORMATION_NAME ="OUT" TRANSFORMATION_TYPE ="Output Transformation" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="mplt_trim" TYPE ="Mapplet">
            <TRANSFORMFIELD NAME ="TEXT" PORTTYPE ="INPUT" MAPPLETGROUP ="IN" REF_FIELD ="TEXT"/>
            <TRANSFORMFIELD NAME ="TEXT1" PORTTYPE ="OUTPUT" MAPPLETGROUP ="OUT" REF_FIELD ="TEXT"/>
          </TRANSFORMATION>
          <CONNECTOR FROMFIELD ="TEXT" FROMINSTANCE ="IN" TOFIELD ="TEXT" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="CLEAN" FROMINSTANCE ="exp" TOFIELD ="TEXT" TOINSTANCE ="OUT"/>
        </MAPPLET>
      </FOLDER>
      </REPOSITORY></POWERMART>
    m_crew.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <TARGET DATABASETYPE ="Oracle" NAME ="ROSTER">
          <TARGETFIELD NAME ="FIRST_NAME"/>
          <TARGETFIELD NAME ="LAST_NAME"/>
        </TARGET>
        <MAPPING NAME ="m_crew">
          <INSTANCE NAME ="sc_CREW" TRANSFORMATION_NAME ="sc_CREW" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="GIVEN" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="FAMILY" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq" TRANSFORMATION_NAME ="sq" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="one" TRANSFORMATION_NAME ="sc_trim" TRANSFORMATION_TYPE ="Mapplet" TYPE ="MAPPLET"/>
          <INSTANCE NAME ="two" TRANSFORMATION_NAME ="sc_trim" TRANSFORMATION_TYPE ="Mapplet" TYPE ="MAPPLET"/>
          <INSTANCE NAME ="ROSTER" TRANSFORMATION_NAME ="ROSTER" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="GIVEN" FROMINSTANCE ="sc_CREW" TOFIELD ="GIVEN" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="FAMILY" FROMINSTANCE ="sc_CREW" TOFIELD ="FAMILY" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="GIVEN" FROMINSTANCE ="sq" TOFIELD ="TEXT" TOINSTANCE ="one"/>
          <CONNECTOR FROMFIELD ="FAMILY" FROMINSTANCE ="sq" TOFIELD ="TEXT" TOINSTANCE ="two"/>
          <CONNECTOR FROMFIELD ="TEXT1" FROMINSTANCE ="one" TOFIELD ="FIRST_NAME" TOINSTANCE ="ROSTER"/>
          <CONNECTOR FROMFIELD ="TEXT1" FROMINSTANCE ="two" TOFIELD ="LAST_NAME" TOINSTANCE ="ROSTER"/>
        </MAPPING>
        <SHORTCUT FOLDERNAME ="COMMON" NAME ="sc_trim" OBJECTTYPE ="MAPPLET" REFOBJECTNAME ="mplt_trim"/>
        <SHORTCUT FOLDERNAME ="COMMON" NAME ="sc_CREW" OBJECTTYPE ="SOURCE" REFOBJECTNAME ="CREW"/>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [crew]
  writes: [roster]
  columns: [crew.given -> roster.first_name, crew.family -> roster.last_name]
  lines: {crew.given -> roster.first_name: "shared/library.xml:16"}

- id: informatica-sessions-of-another-export
  kind: informatica
  why: Sessions replace the query, the table, the file and the connection. Their mapping is then no job by itself.
  files:
    mappings/all.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="SEATS" OWNERNAME ="DESIGN">
          <SOURCEFIELD NAME ="ROW_NO"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="SEAT_COPY">
          <TARGETFIELD NAME ="ROW_NO"/>
        </TARGET>
        <MAPPING NAME ="m_copy">
          <INSTANCE NAME ="SEATS" TRANSFORMATION_NAME ="SEATS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_SEATS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ROW_NO" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_SEATS" TRANSFORMATION_NAME ="sq_SEATS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="sq_SEATS"/>
          <INSTANCE NAME ="SEAT_COPY" TRANSFORMATION_NAME ="SEAT_COPY" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="sq_SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="SEAT_COPY"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
    workflows/wf_seats.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <WORKFLOW NAME ="wf_seats">
          <SESSION MAPPINGNAME ="m_copy" NAME ="s_query">
            <SESSTRANSFORMATIONINST SINSTANCENAME ="sq_SEATS">
              <ATTRIBUTE NAME ="Sql Query" VALUE ="SELECT berth FROM cabins"/>
            </SESSTRANSFORMATIONINST>
            <SESSTRANSFORMATIONINST SINSTANCENAME ="SEAT_COPY">
              <ATTRIBUTE NAME ="Target Table Name" VALUE ="BERTHS"/>
              <ATTRIBUTE NAME ="Table Name Prefix" VALUE ="MART"/>
            </SESSTRANSFORMATIONINST>
            <SESSIONEXTENSION SINSTANCENAME ="sq_SEATS" SUBTYPE ="Relational Reader" TYPE ="READER">
              <CONNECTIONREFERENCE CONNECTIONNAME ="BOOKING" CONNECTIONSUBTYPE ="Oracle"/>
            </SESSIONEXTENSION>
            <SESSIONEXTENSION SINSTANCENAME ="SEAT_COPY" SUBTYPE ="Relational Writer" TYPE ="WRITER">
              <CONNECTIONREFERENCE CONNECTIONNAME ="DWH" CONNECTIONSUBTYPE ="Oracle"/>
            </SESSIONEXTENSION>
          </SESSION>
          <SESSION MAPPINGNAME ="m_copy" NAME ="s_file">
            <SESSIONEXTENSION SINSTANCENAME ="sq_SEATS" SUBTYPE ="Relational Reader" TYPE ="READER">
              <CONNECTIONREFERENCE CONNECTIONNAME ="BOOKING" CONNECTIONSUBTYPE ="Oracle"/>
            </SESSIONEXTENSION>
            <SESSIONEXTENSION SINSTANCENAME ="SEAT_COPY" SUBTYPE ="File Writer" TYPE ="WRITER">
              <ATTRIBUTE NAME ="Output file directory" VALUE ="/out/"/>
              <ATTRIBUTE NAME ="Output filename" VALUE ="seats.csv"/>
            </SESSIONEXTENSION>
          </SESSION>
          <SESSION MAPPINGNAME ="m_gone" NAME ="s_gone"/>
          <TASKINSTANCE NAME ="s_query" TASKNAME ="s_query" TASKTYPE ="Session"/>
          <TASKINSTANCE NAME ="s_file" TASKNAME ="s_file" TASKTYPE ="Session"/>
          <TASKINSTANCE NAME ="s_gone" TASKNAME ="s_gone" TASKTYPE ="Session"/>
        </WORKFLOW>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [cabins, seats]
  writes: [mart.berths, /out/seats.csv]
  columns: [cabins.berth -> mart.berths.row_no, seats.row_no -> /out/seats.csv.row_no]
  names: [oracle://booking CABINS, oracle://booking SEATS, oracle://dwh MART.BERTHS, file /out/seats.csv]
  jobs: [wf_seats.xml#SHOP.wf_seats.s_query reads cabins, wf_seats.xml#SHOP.wf_seats.s_query writes mart.berths,
    wf_seats.xml#SHOP.wf_seats.s_file reads seats, wf_seats.xml#SHOP.wf_seats.s_file writes /out/seats.csv]
  gaps: ["job_not_found workflows/wf_seats.xml:30"]

- id: informatica-worklet-of-another-export
  kind: informatica
  why: Its tasks, at any depth, are jobs of the workflow and not also of the worklet's own export.
  files:
    flows.xml: |
      <POWERMART><REPOSITORY NAME="DEV"><FOLDER NAME ="SHOP">
        <WORKFLOW NAME ="wf_night">
          <TASKINSTANCE NAME ="tidy" TASKNAME ="wl_outer" TASKTYPE ="Worklet" REUSABLE ="YES"/>
        </WORKFLOW>
      </FOLDER></REPOSITORY></POWERMART>
    parts.xml: |
      <POWERMART><REPOSITORY NAME="DEV"><FOLDER NAME ="SHOP">
        <TARGET DATABASETYPE ="Oracle" NAME ="SEATS"><TARGETFIELD NAME ="ROW_NO"/></TARGET>
        <MAPPING NAME ="m_fill">
          <TRANSFORMATION NAME ="seq" TYPE ="Sequence"><TRANSFORMFIELD NAME ="NEXTVAL" PORTTYPE ="OUTPUT"/></TRANSFORMATION>
          <INSTANCE NAME ="seq" TRANSFORMATION_NAME ="seq" TRANSFORMATION_TYPE ="Sequence" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="SEATS" TRANSFORMATION_NAME ="SEATS" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="NEXTVAL" FROMINSTANCE ="seq" TOFIELD ="ROW_NO" TOINSTANCE ="SEATS"/>
        </MAPPING>
        <WORKLET NAME ="wl_outer" REUSABLE ="YES">
          <WORKLET NAME ="inner">
            <SESSION MAPPINGNAME ="m_fill" NAME ="s_fill"/>
            <TASKINSTANCE NAME ="s_fill" TASKNAME ="s_fill" TASKTYPE ="Session"/>
          </WORKLET>
          <TASKINSTANCE NAME ="inner" TASKNAME ="inner" TASKTYPE ="Worklet"/>
        </WORKLET>
      </FOLDER></REPOSITORY></POWERMART>
  reads: []
  writes: [seats]
  jobs: [flows.xml#SHOP.wf_night.tidy.inner.s_fill writes seats]

- id: informatica-namesakes-on-unknown-connections
  kind: informatica
  why: Connections that only a missing parameter names still keep a table and its copy apart.
  files:
    m_copy.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="SEATS" OWNERNAME ="DESIGN">
          <SOURCEFIELD NAME ="ROW_NO"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="SEAT_COPY">
          <TARGETFIELD NAME ="ROW_NO"/>
        </TARGET>
        <MAPPING NAME ="m_copy">
          <INSTANCE NAME ="SEATS" TRANSFORMATION_NAME ="SEATS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_SEATS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ROW_NO" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_SEATS" TRANSFORMATION_NAME ="sq_SEATS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="sq_SEATS"/>
          <INSTANCE NAME ="SEAT_COPY" TRANSFORMATION_NAME ="SEAT_COPY" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="sq_SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="SEAT_COPY"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
    wf_copy.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="SEATS" OWNERNAME ="DESIGN">
          <SOURCEFIELD NAME ="ROW_NO"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="SEAT_COPY">
          <TARGETFIELD NAME ="ROW_NO"/>
        </TARGET>
        <MAPPING NAME ="m_copy">
          <INSTANCE NAME ="SEATS" TRANSFORMATION_NAME ="SEATS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_SEATS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ROW_NO" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_SEATS" TRANSFORMATION_NAME ="sq_SEATS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="sq_SEATS"/>
          <INSTANCE NAME ="SEAT_COPY" TRANSFORMATION_NAME ="SEAT_COPY" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="sq_SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="SEAT_COPY"/>
        </MAPPING>
        <WORKFLOW NAME ="wf_copy">
          <SESSION MAPPINGNAME ="m_copy" NAME ="s_copy">
            <SESSTRANSFORMATIONINST SINSTANCENAME ="SEAT_COPY">
              <ATTRIBUTE NAME ="Target Table Name" VALUE ="SEATS"/>
            </SESSTRANSFORMATIONINST>
            <SESSIONEXTENSION SINSTANCENAME ="sq_SEATS" SUBTYPE ="Relational Reader" TYPE ="READER">
              <CONNECTIONREFERENCE CONNECTIONSUBTYPE ="Oracle" VARIABLE ="$DBConnection_From"/>
            </SESSIONEXTENSION>
            <SESSIONEXTENSION SINSTANCENAME ="SEAT_COPY" SUBTYPE ="Relational Writer" TYPE ="WRITER">
              <CONNECTIONREFERENCE CONNECTIONSUBTYPE ="Oracle" VARIABLE ="$DBConnection_To"/>
            </SESSIONEXTENSION>
          </SESSION>
          <TASKINSTANCE NAME ="s_copy" TASKNAME ="s_copy" TASKTYPE ="Session"/>
        </WORKFLOW>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [seats]
  writes: [seats]
  names: ["oracle://{DBConnection_From} SEATS", "oracle://{DBConnection_To} SEATS"]

- id: informatica-parameter-file
  kind: informatica
  why: The narrowest section wins over wider ones and over a default. Secrets and data stay in their files.
  files:
    conf/nightly.prm: |
      [Global]
      $PMSourceFileDir=/landing
      $$AREA=WRONG
      $ParamPassword=tr0ub4dor-x91
      [SHOP.WF:wf_gates]
      $DBConnection_Dwh=DWH
      $$WF_KIND=GATE
      $$HOLDER=Wilhelmina Quist
      [SHOP.WF:wf_gates.ST:s_gates]
      $$AREA=NORTH
      $InputFile_Gates=gates.csv
      [SHOP.WF:wf_other]
      $$AREA=OTHER
    wf_gates.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Flat File" NAME ="GATES">
          <SOURCEFIELD NAME ="GATE"/>
          <SOURCEFIELD NAME ="PASSES"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="GATE_LOG">
          <TARGETFIELD NAME ="GATE"/>
          <TARGETFIELD NAME ="PASSES"/>
        </TARGET>
        <MAPPING NAME ="m_gates">
          <INSTANCE NAME ="GATES" TRANSFORMATION_NAME ="GATES" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_GATES" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="GATE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="PASSES" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_GATES" TRANSFORMATION_NAME ="sq_GATES" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="GATE" FROMINSTANCE ="GATES" TOFIELD ="GATE" TOINSTANCE ="sq_GATES"/>
          <CONNECTOR FROMFIELD ="PASSES" FROMINSTANCE ="GATES" TOFIELD ="PASSES" TOINSTANCE ="sq_GATES"/>
          <TRANSFORMATION NAME ="exp" TYPE ="Expression">
            <TRANSFORMFIELD NAME ="GATE" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="PASSES" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="N" PORTTYPE ="OUTPUT" EXPRESSION ="$$RULE"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="exp" TRANSFORMATION_NAME ="exp" TRANSFORMATION_TYPE ="Expression" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="GATE_LOG" TRANSFORMATION_NAME ="GATE_LOG" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET">
            <TABLEATTRIBUTE NAME ="Post SQL" VALUE ="UPDATE $$SCHEMA.AUDITS SET full_name = &apos;$$HOLDER&apos;, email = &apos;ottoline@harbour.example&apos;"/>
          </INSTANCE>
          <CONNECTOR FROMFIELD ="GATE" FROMINSTANCE ="sq_GATES" TOFIELD ="GATE" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="PASSES" FROMINSTANCE ="sq_GATES" TOFIELD ="PASSES" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="GATE" FROMINSTANCE ="exp" TOFIELD ="GATE" TOINSTANCE ="GATE_LOG"/>
          <CONNECTOR FROMFIELD ="N" FROMINSTANCE ="exp" TOFIELD ="PASSES" TOINSTANCE ="GATE_LOG"/>
          <MAPPINGVARIABLE DEFAULTVALUE ="SOUTH" NAME ="$$AREA"/>
          <MAPPINGVARIABLE DEFAULTVALUE ="OPS" NAME ="$$SCHEMA"/>
          <MAPPINGVARIABLE DEFAULTVALUE ="PASSES * 2" ISEXPRESSIONVARIABLE ="YES" NAME ="$$RULE"/>
        </MAPPING>
        <WORKFLOW NAME ="wf_gates">
          <SESSION MAPPINGNAME ="m_gates" NAME ="s_gates">
            <SESSTRANSFORMATIONINST SINSTANCENAME ="GATE_LOG">
              <ATTRIBUTE NAME ="Target Table Name" VALUE ="$$KIND"/>
              <ATTRIBUTE NAME ="Table Name Prefix" VALUE ="$$AREA"/>
            </SESSTRANSFORMATIONINST>
            <SESSIONCOMPONENT TYPE ="Pre-session variable assignment">
              <VALUEPAIR NAME ="$$KIND" VALUE ="$$WF_KIND"/>
            </SESSIONCOMPONENT>
            <SESSIONCOMPONENT TYPE ="Pre-session command">
              <TASK TYPE ="Command">
                <VALUEPAIR NAME ="one" VALUE ="echo $ParamPassword; export DB_PASSWORD=hunter2-kq77z"/>
              </TASK>
            </SESSIONCOMPONENT>
            <SESSIONEXTENSION SINSTANCENAME ="GATES" SUBTYPE ="File Reader" TYPE ="READER">
              <ATTRIBUTE NAME ="Source file directory" VALUE ="$PMSourceFileDir\"/>
              <ATTRIBUTE NAME ="Source filename" VALUE ="$InputFile_Gates"/>
            </SESSIONEXTENSION>
            <SESSIONEXTENSION SINSTANCENAME ="GATE_LOG" SUBTYPE ="Relational Writer" TYPE ="WRITER">
              <CONNECTIONREFERENCE CONNECTIONSUBTYPE ="Oracle" VARIABLE ="$Target"/>
            </SESSIONEXTENSION>
            <ATTRIBUTE NAME ="$Target connection value" VALUE ="$DBConnection_Dwh"/>
          </SESSION>
          <TASKINSTANCE NAME ="s_gates" TASKNAME ="s_gates" TASKTYPE ="Session"/>
          <ATTRIBUTE NAME ="Parameter Filename" VALUE ="$PMRootDir/conf/nightly.prm"/>
        </WORKFLOW>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [/landing/gates.csv]
  writes: [north.gate, ops.audits]
  columns: [/landing/gates.csv.gate -> north.gate.gate, /landing/gates.csv.passes -> north.gate.passes]
  names: [file /landing/gates.csv, oracle://dwh NORTH.GATE, oracle://dwh OPS.AUDITS]
  confidence: {writes north.gate: inferred}
  absent: [tr0ub4dor-x91, hunter2-kq77z, Wilhelmina, ottoline]

- id: informatica-workflow
  kind: informatica
  why: A workflow schedules its tasks in the order of its links. A disabled session moves nothing.
  files:
    wf_day.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="SEATS" OWNERNAME ="DESIGN">
          <SOURCEFIELD NAME ="ROW_NO"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="SEAT_COPY">
          <TARGETFIELD NAME ="ROW_NO"/>
        </TARGET>
        <MAPPING NAME ="m_copy">
          <INSTANCE NAME ="SEATS" TRANSFORMATION_NAME ="SEATS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_SEATS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ROW_NO" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_SEATS" TRANSFORMATION_NAME ="sq_SEATS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="sq_SEATS"/>
          <INSTANCE NAME ="SEAT_COPY" TRANSFORMATION_NAME ="SEAT_COPY" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="sq_SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="SEAT_COPY"/>
        </MAPPING>
        <SESSION MAPPINGNAME ="m_copy" NAME ="s_copy" REUSABLE ="YES"/>
        <WORKLET NAME ="wl_tidy" REUSABLE ="YES">
          <TASK NAME ="cmd_keep" TYPE ="Command">
            <VALUEPAIR NAME ="keep" VALUE ="cd $PMTargetFileDir; cp day.csv kept.csv"/>
          </TASK>
          <TASKINSTANCE NAME ="cmd_keep" TASKNAME ="cmd_keep" TASKTYPE ="Command"/>
        </WORKLET>
        <WORKFLOW NAME ="wf_day">
          <TASKINSTANCE NAME ="Start" TASKNAME ="Start" TASKTYPE ="Start"/>
          <TASKINSTANCE NAME ="s_copy" TASKNAME ="s_copy" TASKTYPE ="Session" ISENABLED ="NO" REUSABLE ="YES"/>
          <TASKINSTANCE NAME ="is_late" TASKNAME ="is_late" TASKTYPE ="Decision"/>
          <TASKINSTANCE NAME ="wl_tidy" TASKNAME ="wl_tidy" TASKTYPE ="Worklet" REUSABLE ="YES"/>
          <WORKFLOWLINK FROMTASK ="Start" TOTASK ="s_copy"/>
          <WORKFLOWLINK FROMTASK ="s_copy" TOTASK ="is_late"/>
          <WORKFLOWLINK FROMTASK ="is_late" TOTASK ="wl_tidy"/>
        </WORKFLOW>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: ["{PMTargetFileDir}/day.csv"]
  writes: ["{PMTargetFileDir}/kept.csv"]
  relations:
    - wf_day.xml#SHOP.wf_day schedules wf_day.xml#SHOP.wf_day.s_copy
    - wf_day.xml#SHOP.wf_day schedules wf_day.xml#SHOP.wf_day.is_late
    - wf_day.xml#SHOP.wf_day schedules wf_day.xml#SHOP.wf_day.wl_tidy
    - wf_day.xml#SHOP.wf_day.wl_tidy schedules wf_day.xml#SHOP.wf_day.wl_tidy.cmd_keep
    - wf_day.xml#SHOP.wf_day.is_late depends_on wf_day.xml#SHOP.wf_day.s_copy
    - wf_day.xml#SHOP.wf_day.wl_tidy depends_on wf_day.xml#SHOP.wf_day.is_late
  gaps: ["template_hole wf_day.xml:24", "star_unresolved wf_day.xml:24"]

- id: informatica-unknown-components
  kind: informatica
  why: A transformation that is not known, or not exported, is a gap. The tables stay linked, and so do the ports that pass it by.
  files:
    m_scores.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="DRIVERS">
          <SOURCEFIELD NAME ="ID"/>
          <SOURCEFIELD NAME ="NOTES"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="SCORES">
          <TARGETFIELD NAME ="ID"/>
          <TARGETFIELD NAME ="SCORE"/>
        </TARGET>
        <TARGET DATABASETYPE ="Oracle" NAME ="GRADES">
          <TARGETFIELD NAME ="GRADE"/>
        </TARGET>
        <MAPPING NAME ="m_scores">
          <INSTANCE NAME ="DRIVERS" TRANSFORMATION_NAME ="DRIVERS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_DRIVERS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ID" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="NOTES" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_DRIVERS" TRANSFORMATION_NAME ="sq_DRIVERS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ID" FROMINSTANCE ="DRIVERS" TOFIELD ="ID" TOINSTANCE ="sq_DRIVERS"/>
          <CONNECTOR FROMFIELD ="NOTES" FROMINSTANCE ="DRIVERS" TOFIELD ="NOTES" TOINSTANCE ="sq_DRIVERS"/>
          <TRANSFORMATION NAME ="jtx" TYPE ="Custom Transformation" TEMPLATENAME ="Java Transformation">
            <TRANSFORMFIELD NAME ="NOTES" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="SCORE" PORTTYPE ="OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="jtx" TRANSFORMATION_NAME ="jtx" TRANSFORMATION_TYPE ="Custom Transformation" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="exp_gone" TRANSFORMATION_NAME ="exp_gone" TRANSFORMATION_TYPE ="Expression" TYPE ="TRANSFORMATION" REUSABLE ="YES"/>
          <INSTANCE NAME ="SCORES" TRANSFORMATION_NAME ="SCORES" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <INSTANCE NAME ="GRADES" TRANSFORMATION_NAME ="GRADES" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="NOTES" FROMINSTANCE ="sq_DRIVERS" TOFIELD ="NOTES" TOINSTANCE ="jtx"/>
          <CONNECTOR FROMFIELD ="SCORE" FROMINSTANCE ="jtx" TOFIELD ="SCORE" TOINSTANCE ="SCORES"/>
          <CONNECTOR FROMFIELD ="ID" FROMINSTANCE ="sq_DRIVERS" TOFIELD ="ID" TOINSTANCE ="SCORES"/>
          <CONNECTOR FROMFIELD ="NOTES" FROMINSTANCE ="sq_DRIVERS" TOFIELD ="NOTES" TOINSTANCE ="exp_gone"/>
          <CONNECTOR FROMFIELD ="GRADE" FROMINSTANCE ="exp_gone" TOFIELD ="GRADE" TOINSTANCE ="GRADES"/>
          <CONNECTOR FROMFIELD ="X" FROMINSTANCE ="nobody" TOFIELD ="X" TOINSTANCE ="GRADES"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [drivers]
  writes: [scores, grades]
  columns: [drivers.id -> scores.id]
  gaps: ["operation_unsupported m_scores.xml:25", "operation_unsupported m_scores.xml:30", "reference_not_found m_scores.xml:38"]

- id: informatica-procedure-and-dynamic-lookup
  kind: informatica
  why: A stored procedure is called, and a dynamic cache also gives the values of the rows that it takes in.
  files:
    tidy.sql: |
      CREATE PROCEDURE tidy AS BEGIN INSERT INTO dbo.old_riders (title) SELECT title FROM dbo.riders END
    m_riders.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Microsoft SQL Server" NAME ="SIGNUPS">
          <SOURCEFIELD NAME ="MAIL"/>
          <SOURCEFIELD NAME ="LABEL"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Microsoft SQL Server" NAME ="RIDERS">
          <TARGETFIELD NAME ="TITLE"/>
        </TARGET>
        <MAPPING NAME ="m_riders">
          <INSTANCE NAME ="SIGNUPS" TRANSFORMATION_NAME ="SIGNUPS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_SIGNUPS" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="MAIL" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="LABEL" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_SIGNUPS" TRANSFORMATION_NAME ="sq_SIGNUPS" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="MAIL" FROMINSTANCE ="SIGNUPS" TOFIELD ="MAIL" TOINSTANCE ="sq_SIGNUPS"/>
          <CONNECTOR FROMFIELD ="LABEL" FROMINSTANCE ="SIGNUPS" TOFIELD ="LABEL" TOINSTANCE ="sq_SIGNUPS"/>
          <TRANSFORMATION NAME ="sp" TYPE ="Stored Procedure">
            <TABLEATTRIBUTE NAME ="Stored Procedure Name" VALUE ="tidy"/>
            <TABLEATTRIBUTE NAME ="Stored Procedure Type" VALUE ="Target Post Load"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sp" TRANSFORMATION_NAME ="sp" TRANSFORMATION_TYPE ="Stored Procedure" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="lkp" TYPE ="Lookup Procedure">
            <TRANSFORMFIELD NAME ="NewLookupRow" PORTTYPE ="DYNLOOKUP/OUTPUT"/>
            <TRANSFORMFIELD NAME ="ADDRESS" PORTTYPE ="LOOKUP/OUTPUT" REF_FIELD ="MAIL"/>
            <TRANSFORMFIELD NAME ="TITLE" PORTTYPE ="LOOKUP/OUTPUT" REF_FIELD ="LABEL"/>
            <TRANSFORMFIELD NAME ="MAIL" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="LABEL" PORTTYPE ="INPUT"/>
            <TABLEATTRIBUTE NAME ="Lookup table name" VALUE ="RIDERS"/>
            <TABLEATTRIBUTE NAME ="Lookup condition" VALUE ="ADDRESS = MAIL"/>
            <TABLEATTRIBUTE NAME ="Dynamic Lookup Cache" VALUE ="YES"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="lkp" TRANSFORMATION_NAME ="lkp" TRANSFORMATION_TYPE ="Lookup Procedure" TYPE ="TRANSFORMATION"/>
          <TRANSFORMATION NAME ="fil" TYPE ="Filter">
            <TRANSFORMFIELD NAME ="NewLookupRow" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="TITLE" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Filter Condition" VALUE ="NewLookupRow = 1"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="fil" TRANSFORMATION_NAME ="fil" TRANSFORMATION_TYPE ="Filter" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="RIDERS" TRANSFORMATION_NAME ="RIDERS" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="MAIL" FROMINSTANCE ="sq_SIGNUPS" TOFIELD ="MAIL" TOINSTANCE ="lkp"/>
          <CONNECTOR FROMFIELD ="LABEL" FROMINSTANCE ="sq_SIGNUPS" TOFIELD ="LABEL" TOINSTANCE ="lkp"/>
          <CONNECTOR FROMFIELD ="NewLookupRow" FROMINSTANCE ="lkp" TOFIELD ="NewLookupRow" TOINSTANCE ="fil"/>
          <CONNECTOR FROMFIELD ="TITLE" FROMINSTANCE ="lkp" TOFIELD ="TITLE" TOINSTANCE ="fil"/>
          <CONNECTOR FROMFIELD ="TITLE" FROMINSTANCE ="fil" TOFIELD ="TITLE" TOINSTANCE ="RIDERS"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [signups, riders]
  writes: [riders, old_riders]
  columns: [signups.label -> riders.title, riders.title -> riders.title, riders.title -> old_riders.title]
  executes: [m_riders.xml#SHOP.m_riders -> tidy.sql#tidy]

- id: informatica-session-clears-an-override
  kind: informatica
  why: An empty value in a session clears the mapping's. A table that a script names with its owner is the target's table.
  files:
    ddl.sql: |
      CREATE TABLE hall.seat_copy (row_no NUMBER, extra VARCHAR2(9));
    wf.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="SEATS" OWNERNAME ="DESIGN">
          <SOURCEFIELD NAME ="ROW_NO"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="SEAT_COPY">
          <TARGETFIELD NAME ="ROW_NO"/>
        </TARGET>
        <MAPPING NAME ="m_copy">
          <INSTANCE NAME ="SEATS" TRANSFORMATION_NAME ="SEATS" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE">
            <TABLEATTRIBUTE NAME ="Source Table Name" VALUE ="OLD_SEATS"/>
          </INSTANCE>
          <TRANSFORMATION NAME ="sq" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ROW_NO" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq" TRANSFORMATION_NAME ="sq" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="SEAT_COPY" TRANSFORMATION_NAME ="SEAT_COPY" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET">
            <TABLEATTRIBUTE NAME ="Pre SQL" VALUE ="TRUNCATE TABLE HALL.SEAT_COPY"/>
          </INSTANCE>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="SEATS" TOFIELD ="ROW_NO" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="sq" TOFIELD ="ROW_NO" TOINSTANCE ="SEAT_COPY"/>
        </MAPPING>
        <SESSION MAPPINGNAME ="m_copy" NAME ="s_copy">
          <SESSTRANSFORMATIONINST SINSTANCENAME ="SEATS">
            <ATTRIBUTE NAME ="Source Table Name" VALUE =""/>
          </SESSTRANSFORMATIONINST>
          <SESSIONEXTENSION SINSTANCENAME ="sq" SUBTYPE ="Relational Reader" TYPE ="READER">
            <CONNECTIONREFERENCE CONNECTIONNAME ="DWH" CONNECTIONSUBTYPE ="Oracle"/>
          </SESSIONEXTENSION>
          <SESSIONEXTENSION SINSTANCENAME ="SEAT_COPY" SUBTYPE ="Relational Writer" TYPE ="WRITER">
            <CONNECTIONREFERENCE CONNECTIONNAME ="DWH" CONNECTIONSUBTYPE ="Oracle"/>
          </SESSIONEXTENSION>
        </SESSION>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [seats]
  writes: [hall.seat_copy]
  columns: [seats.row_no -> hall.seat_copy.row_no]
  names: [oracle://dwh SEATS, oracle://dwh HALL.SEAT_COPY]

- id: informatica-two-mappings-with-no-session
  kind: informatica
  why: A source's owner only tells it from a target of the same name, so it is the table that another mapping loads.
  files:
    m_copy.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="SEAT_COPY" OWNERNAME ="OLD">
          <SOURCEFIELD NAME ="ROW_NO"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="SEAT_COPY">
          <TARGETFIELD NAME ="ROW_NO"/>
        </TARGET>
        <MAPPING NAME ="m_copy">
          <INSTANCE NAME ="SEAT_COPY" TRANSFORMATION_NAME ="SEAT_COPY" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_SEAT_COPY" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ROW_NO" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_SEAT_COPY" TRANSFORMATION_NAME ="sq_SEAT_COPY" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="SEAT_COPY" TOFIELD ="ROW_NO" TOINSTANCE ="sq_SEAT_COPY"/>
          <INSTANCE NAME ="new" TRANSFORMATION_NAME ="SEAT_COPY" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="sq_SEAT_COPY" TOFIELD ="ROW_NO" TOINSTANCE ="new"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
    m_next.xml: |
      <?xml version="1.0" encoding="UTF-8"?>
      <!DOCTYPE POWERMART SYSTEM "powrmart.dtd">
      <POWERMART><REPOSITORY NAME="DEV">
      <FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="SEAT_COPY" OWNERNAME ="HALL">
          <SOURCEFIELD NAME ="ROW_NO"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="PLAN">
          <TARGETFIELD NAME ="SEAT"/>
        </TARGET>
        <MAPPING NAME ="m_next">
          <INSTANCE NAME ="SEAT_COPY" TRANSFORMATION_NAME ="SEAT_COPY" TRANSFORMATION_TYPE ="Source Definition" TYPE ="SOURCE"/>
          <TRANSFORMATION NAME ="sq_SEAT_COPY" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ROW_NO" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq_SEAT_COPY" TRANSFORMATION_NAME ="sq_SEAT_COPY" TRANSFORMATION_TYPE ="Source Qualifier" TYPE ="TRANSFORMATION"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="SEAT_COPY" TOFIELD ="ROW_NO" TOINSTANCE ="sq_SEAT_COPY"/>
          <INSTANCE NAME ="PLAN" TRANSFORMATION_NAME ="PLAN" TRANSFORMATION_TYPE ="Target Definition" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ROW_NO" FROMINSTANCE ="sq_SEAT_COPY" TOFIELD ="SEAT" TOINSTANCE ="PLAN"/>
        </MAPPING>
      </FOLDER>
      </REPOSITORY></POWERMART>
  reads: [old.seat_copy, default/seat_copy]
  writes: [default/seat_copy, plan]
  columns: [old.seat_copy.row_no -> default/seat_copy.row_no, default/seat_copy.row_no -> plan.seat]

- id: informatica-broken-export
  kind: informatica
  why: An export that is cut off is a gap.
  files:
    cut.xml: |
      <POWERMART>
      <REPOSITORY NAME="DEV">
      <FOLDER NAME="SH
  reads: []
  writes: []
  gaps: ["syntax_error cut.xml:4"]

- id: informatica-two-copies-of-an-export
  kind: informatica
  why: Each copy keeps its workflow and its tasks, also where the mapping has the workflow's name.
  files:
    test/SEATS.xml: &seats |
      <POWERMART><REPOSITORY NAME="DEV"><FOLDER NAME ="SHOP">
        <TARGET DATABASETYPE ="Oracle" NAME ="BERTHS"><TARGETFIELD NAME ="ROW_NO"/></TARGET>
        <MAPPING NAME ="SEATS">
          <TRANSFORMATION NAME ="seq" TYPE ="Sequence"><TRANSFORMFIELD NAME ="NEXTVAL" PORTTYPE ="OUTPUT"/></TRANSFORMATION>
          <INSTANCE NAME ="seq" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="BERTHS" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="NEXTVAL" FROMINSTANCE ="seq" TOFIELD ="ROW_NO" TOINSTANCE ="BERTHS"/>
        </MAPPING>
        <WORKFLOW NAME ="SEATS">
          <SESSION MAPPINGNAME ="SEATS" NAME ="s_fill"/>
          <TASKINSTANCE NAME ="s_fill" TASKTYPE ="Session"/>
        </WORKFLOW>
      </FOLDER></REPOSITORY></POWERMART>
    live/SEATS.xml: *seats
  reads: []
  writes: [berths]
  jobs: [test/SEATS.xml#SHOP.SEATS.s_fill writes berths, live/SEATS.xml#SHOP.SEATS.s_fill writes berths]
  relations:
    - test/SEATS.xml#SHOP.SEATS schedules test/SEATS.xml#SHOP.SEATS.s_fill
    - live/SEATS.xml#SHOP.SEATS schedules live/SEATS.xml#SHOP.SEATS.s_fill

- id: informatica-parameters-without-their-file
  kind: informatica
  why: Where a whole name or query is a parameter with no value, the design stands for it, as a guess and with a gap.
  files:
    wf_tolls.xml: &tolls |
      <POWERMART><REPOSITORY NAME="DEV"><FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="Oracle" NAME ="TOLLS"><SOURCEFIELD NAME ="ROAD"/><SOURCEFIELD NAME ="FEE"/></SOURCE>
        <TARGET DATABASETYPE ="Flat File" NAME ="TOLL_LIST"><TARGETFIELD NAME ="FEE"/><TARGETFIELD NAME ="TITLE"/></TARGET>
        <MAPPING NAME ="m_tolls">
          <INSTANCE NAME ="TOLLS" TYPE ="SOURCE">
            <TABLEATTRIBUTE NAME ="Source Table Name" VALUE ="$Param_Table"/>
          </INSTANCE>
          <TRANSFORMATION NAME ="sq" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="ROAD" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="FEE" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Sql Query" VALUE ="$Param_Query"/>
          </TRANSFORMATION>
          <TRANSFORMATION NAME ="lkp" TYPE ="Lookup Procedure">
            <TRANSFORMFIELD NAME ="IN_ROAD" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="ID" PORTTYPE ="LOOKUP"/>
            <TRANSFORMFIELD NAME ="TITLE" PORTTYPE ="LOOKUP/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Lookup Sql Override" VALUE ="$Param_Lookup"/>
            <TABLEATTRIBUTE NAME ="Lookup table name" VALUE ="ROADS"/>
            <TABLEATTRIBUTE NAME ="Lookup condition" VALUE ="ID = IN_ROAD"/>
            <TABLEATTRIBUTE NAME ="Connection Information" VALUE ="$Source"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="sq" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="lkp" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="TOLL_LIST" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="ROAD" FROMINSTANCE ="TOLLS" TOFIELD ="ROAD" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="FEE" FROMINSTANCE ="TOLLS" TOFIELD ="FEE" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="ROAD" FROMINSTANCE ="sq" TOFIELD ="IN_ROAD" TOINSTANCE ="lkp"/>
          <CONNECTOR FROMFIELD ="FEE" FROMINSTANCE ="sq" TOFIELD ="FEE" TOINSTANCE ="TOLL_LIST"/>
          <CONNECTOR FROMFIELD ="TITLE" FROMINSTANCE ="lkp" TOFIELD ="TITLE" TOINSTANCE ="TOLL_LIST"/>
        </MAPPING>
        <WORKFLOW NAME ="wf_tolls" SERVERNAME ="IS_Main">
          <SESSION MAPPINGNAME ="m_tolls" NAME ="s_tolls">
            <SESSIONEXTENSION SINSTANCENAME ="TOLL_LIST" SUBTYPE ="File Writer" TYPE ="WRITER">
              <ATTRIBUTE NAME ="Output file directory" VALUE ="$Param_Folder"/>
              <ATTRIBUTE NAME ="Output filename" VALUE ="$Param_File.csv"/>
            </SESSIONEXTENSION>
          </SESSION>
          <TASKINSTANCE NAME ="s_tolls" TASKTYPE ="Session"/>
          <ATTRIBUTE NAME ="Parameter Filename" VALUE ="$PMRootDir\conf\tolls.txt"/>
        </WORKFLOW>
      </FOLDER></REPOSITORY></POWERMART>
  reads: [tolls, roads]
  writes: [toll_list]
  columns: [tolls.fee -> toll_list.fee, roads.title -> toll_list.title]
  confidence: {reads tolls: speculative, reads roads: speculative, writes toll_list: speculative}
  gaps: ["name_unknown wf_tolls.xml:6", "dynamic_sql wf_tolls.xml:11", "dynamic_sql wf_tolls.xml:17",
    "name_unknown wf_tolls.xml:35", "include_not_found wf_tolls.xml:39"]

- id: informatica-parameters-left-blank
  kind: informatica
  why: A setting that is only a parameter is not set if the file leaves that empty. A service's section outranks the global one.
  files:
    wf_tolls.xml: *tolls
    conf/tolls.txt: |
      [Global]
      $Param_Folder=/spare
      [Service:IS_Main]
      $Param_Folder=/out
      [SHOP.WF:wf_tolls.ST:s_tolls]
      $Param_Table=BRIDGE_TOLLS
      $Param_Query=
      $Param_Lookup=<null>
      $Param_File=tolls
  reads: [bridge_tolls, roads]
  writes: [/out/tolls.csv]
  columns: [bridge_tolls.fee -> /out/tolls.csv.fee, roads.title -> /out/tolls.csv.title]
  confidence: {reads roads: grounded}
  gaps: []

- id: informatica-functions-and-unmarked-return-port
  kind: informatica
  why: A lookup's only output is what its call gives. An argument that a user's function only tests is a condition.
  files:
    m_vans.xml: |
      <POWERMART><REPOSITORY NAME="DEV"><FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="XML" NAME ="VAN_FEED">
          <SOURCEFIELD NAME ="Plate"/><SOURCEFIELD NAME ="Hidden"/><SOURCEFIELD NAME ="Depot"/>
        </SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="VANS"><TARGETFIELD NAME ="PLATE"/><TARGETFIELD NAME ="TOWN"/></TARGET>
        <EXPRMACRO NAME ="shown" EXPRESSION ="IIF(secret = 1, NULL, UPPER(word))">
          <MACROARGUMENT ARGORDER ="1" NAME ="Secret"/>
          <MACROARGUMENT ARGORDER ="2" NAME ="Word"/>
        </EXPRMACRO>
        <MAPPING NAME ="m_vans">
          <TRANSFORMATION NAME ="xq" TYPE ="XML Source Qualifier">
            <TRANSFORMFIELD NAME ="Plate" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="Hidden" PORTTYPE ="INPUT/OUTPUT"/>
            <TRANSFORMFIELD NAME ="Depot" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <TRANSFORMATION NAME ="town_of" TYPE ="Lookup Procedure">
            <TRANSFORMFIELD NAME ="IN_ID" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="ID" PORTTYPE ="LOOKUP"/>
            <TRANSFORMFIELD NAME ="TOWN" PORTTYPE ="LOOKUP/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Lookup table name" VALUE ="DEPOTS"/>
            <TABLEATTRIBUTE NAME ="Lookup condition" VALUE ="ID = IN_ID"/>
          </TRANSFORMATION>
          <TRANSFORMATION NAME ="exp" TYPE ="Expression">
            <TRANSFORMFIELD NAME ="Plate" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="Hidden" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="Depot" PORTTYPE ="INPUT"/>
            <TRANSFORMFIELD NAME ="SHOWN" PORTTYPE ="OUTPUT" EXPRESSION =":UDF.SHOWN(Hidden, Plate)"/>
            <TRANSFORMFIELD NAME ="TOWN" PORTTYPE ="OUTPUT" EXPRESSION =":LKP.TOWN_OF(Depot)"/>
            <EXPRMACRODEPENDENCY NAME ="shown"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="VAN_FEED" TYPE ="SOURCE"/>
          <INSTANCE NAME ="xq" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="town_of" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="exp" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="VANS" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="Plate" FROMINSTANCE ="VAN_FEED" TOFIELD ="Plate" TOINSTANCE ="xq"/>
          <CONNECTOR FROMFIELD ="Hidden" FROMINSTANCE ="VAN_FEED" TOFIELD ="Hidden" TOINSTANCE ="xq"/>
          <CONNECTOR FROMFIELD ="Depot" FROMINSTANCE ="VAN_FEED" TOFIELD ="Depot" TOINSTANCE ="xq"/>
          <CONNECTOR FROMFIELD ="Plate" FROMINSTANCE ="xq" TOFIELD ="Plate" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="Hidden" FROMINSTANCE ="xq" TOFIELD ="Hidden" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="Depot" FROMINSTANCE ="xq" TOFIELD ="Depot" TOINSTANCE ="exp"/>
          <CONNECTOR FROMFIELD ="SHOWN" FROMINSTANCE ="exp" TOFIELD ="PLATE" TOINSTANCE ="VANS"/>
          <CONNECTOR FROMFIELD ="TOWN" FROMINSTANCE ="exp" TOFIELD ="TOWN" TOINSTANCE ="VANS"/>
        </MAPPING>
      </FOLDER></REPOSITORY></POWERMART>
  reads: [van_feed, depots]
  writes: [vans]
  columns: [van_feed.plate -> vans.plate, depots.town -> vans.town]
  indirect: [van_feed.hidden -> vans.plate CONDITIONAL, van_feed.depot -> vans.town CONDITIONAL,
    depots.id -> vans.town CONDITIONAL]
  gaps: []

- id: informatica-application-source-and-quoted-names
  kind: informatica
  why: An application is not the database of the SQL around it. A definition's name is one identifier, whatever it holds.
  files:
    stage.sql: |
      CREATE OR REPLACE TRANSIENT TABLE plans (body VARIANT)
    s_costs.xml: |
      <POWERMART><REPOSITORY NAME="DEV"><FOLDER NAME ="SHOP">
        <SOURCE DATABASETYPE ="SAPBWOHS" NAME ="ZCOSTS"><SOURCEFIELD NAME ="AMOUNT"/></SOURCE>
        <SOURCE DATABASETYPE ="Oracle" NAME ="Fuel/Day"><SOURCEFIELD NAME ="Litres/Km"/><SOURCEFIELD NAME ="OK"/></SOURCE>
        <TARGET DATABASETYPE ="Oracle" NAME ="COSTS"><TARGETFIELD NAME ="AMOUNT"/></TARGET>
        <TARGET DATABASETYPE ="Oracle" NAME ="FUEL"><TARGETFIELD NAME ="RATE"/></TARGET>
        <MAPPING NAME ="m_costs">
          <TRANSFORMATION NAME ="aq" TYPE ="App Multi-Group Source Qualifier">
            <TRANSFORMFIELD NAME ="AMOUNT" PORTTYPE ="INPUT/OUTPUT"/>
          </TRANSFORMATION>
          <TRANSFORMATION NAME ="sq" TYPE ="Source Qualifier">
            <TRANSFORMFIELD NAME ="RATE" PORTTYPE ="INPUT/OUTPUT"/>
            <TABLEATTRIBUTE NAME ="Source Filter" VALUE ="OK = 1"/>
          </TRANSFORMATION>
          <INSTANCE NAME ="ZCOSTS" TYPE ="SOURCE"/>
          <INSTANCE NAME ="Fuel_Day" TRANSFORMATION_NAME ="Fuel/Day" TYPE ="SOURCE"/>
          <INSTANCE NAME ="aq" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="sq" TYPE ="TRANSFORMATION"/>
          <INSTANCE NAME ="COSTS" TYPE ="TARGET"/>
          <INSTANCE NAME ="FUEL" TYPE ="TARGET"/>
          <CONNECTOR FROMFIELD ="AMOUNT" FROMINSTANCE ="ZCOSTS" TOFIELD ="AMOUNT" TOINSTANCE ="aq"/>
          <CONNECTOR FROMFIELD ="AMOUNT" FROMINSTANCE ="aq" TOFIELD ="AMOUNT" TOINSTANCE ="COSTS"/>
          <CONNECTOR FROMFIELD ="Litres/Km" FROMINSTANCE ="Fuel_Day" TOFIELD ="RATE" TOINSTANCE ="sq"/>
          <CONNECTOR FROMFIELD ="RATE" FROMINSTANCE ="sq" TOFIELD ="RATE" TOINSTANCE ="FUEL"/>
        </MAPPING>
        <SESSION MAPPINGNAME ="m_costs" NAME ="s_costs">
          <SESSIONEXTENSION SINSTANCENAME ="aq" SUBTYPE ="SAP_BWOHS_READER" TYPE ="READER">
            <CONNECTIONREFERENCE CONNECTIONNAME ="bw" CONNECTIONTYPE ="Application"/>
          </SESSIONEXTENSION>
          <SESSIONEXTENSION SINSTANCENAME ="sq" SUBTYPE ="Relational Reader" TYPE ="READER">
            <CONNECTIONREFERENCE CONNECTIONNAME ="yard" CONNECTIONTYPE ="Relational"/>
          </SESSIONEXTENSION>
        </SESSION>
      </FOLDER></REPOSITORY></POWERMART>
  reads: [zcosts, fuel/day]
  writes: [costs, fuel]
  columns: [zcosts.amount -> costs.amount, fuel/day.litres/km -> fuel.rate]
  names: [sql://bw zcosts, oracle://yard Fuel/Day, oracle://default COSTS, oracle://default FUEL]
  gaps: []

# Rows that a program fetches, and binds to another statement, keep their way from one table to the other.

- id: jdbc-values-set-on-a-prepared-statement
  kind: jvm
  dialect: postgres
  why: The setters carry the rows of either kind of query. A statement that is given only constants gets nothing.
  files:
    Copy.java: |
      import java.sql.*;
      class Copy {
        void run(Connection c) throws Exception {
          ResultSet staff = c.createStatement().executeQuery("select ssn from hr.staff");
          PreparedStatement feed = c.prepareStatement("insert into pub.feed (note) values (?)");
          while (staff.next()) { feed.setString(1, staff.getString("ssn")); feed.addBatch(); }
          feed.executeBatch();
          try (PreparedStatement query = c.prepareStatement("select pay from hr.wages where id = ?");
               PreparedStatement update = c.prepareStatement("update pub.totals set pay = ?")) {
            query.setInt(1, 7);
            ResultSet wages = query.executeQuery();
            update.setLong(1, wages.getLong(1));
            update.executeUpdate();
          }
          PreparedStatement log = c.prepareStatement("insert into pub.runs (state) values (?)");
          log.setString(1, "done");
          log.execute();
        }
      }
  reads: [hr.staff, hr.wages]
  writes: [pub.feed, pub.totals, pub.runs]
  gaps: ["operation_unsupported Copy.java:6", "operation_unsupported Copy.java:12"]

- id: values-as-separate-arguments
  kind: python
  dialect: postgres
  why: pyodbc takes each value as an argument, so the second counts as the first does.
  files:
    copy_rows.py: |
      def run(cursor):
          for row in cursor.execute("select ssn from hr.staff").fetchall():
              cursor.execute("insert into pub.feed (id, note) values (?, ?)", 1, row[0])
  reads: [hr.staff]
  writes: [pub.feed]
  columns: [staff.ssn -> feed.note]
  gaps: []

- id: fields-of-a-row-as-attributes
  kind: python
  dialect: postgres
  why: The rows of itertuples and of pyodbc have their columns as attributes, and one that is only printed is still named.
  files:
    copy_rows.py: |
      import pandas
      def run(connection, cursor):
          for row in pandas.read_sql("select ssn, city from hr.staff", connection).itertuples():
              print(row.Index, row.city)
              cursor.execute("insert into pub.feed (note) values (%s)", (row.ssn,))
          for row in cursor.execute("select pay from hr.wages").fetchall():
              cursor.execute("insert into pub.totals (pay) values (?)", row.pay)
  reads: [hr.staff, hr.wages]
  writes: [pub.feed, pub.totals]
  columns: [staff.ssn -> feed.note, wages.pay -> totals.pay]
  editable:
    staff.city: "copy_rows.py:3:45, copy_rows.py:4:30"
    staff.ssn: "copy_rows.py:3:40, copy_rows.py:5:72"
    staff.index: ""

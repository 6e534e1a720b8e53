# Tables that code reaches through a model. The expected values are model-labelled.

- id: django-models-name-their-tables
  why: A table is named after its app and its class, unless Meta says otherwise. A proxy has its parent's.
  dialect: postgres
  files:
    harbour/models.py: |
      from django.db import models

      class Fleet(models.Manager):
          pass

      class Stamped(models.Model):
          class Meta:
              abstract = True

      class Ferry(Stamped):
          objects = Fleet()
          seats = models.IntegerField()

      class NightFerry(Ferry):
          class Meta:
              proxy = True

      class Crossing(models.Model):
          class Meta:
              db_table = 'ops"."crossings'

      class Pier(models.Model):
          pass

      class Fare(models.Model):
          pass

      class Tide(models.Model):
          pass
    harbour/management/commands/plan.py: |
      from django.apps import apps
      from django.db import connection
      from harbour.models import Crossing, Fare, NightFerry, Pier

      def plan():
          for ferry in NightFerry.objects.filter(seats=3):
              Crossing(day=1).save()

      def repaint():
          pier = Pier.objects.get(pk=1)
          pier.save()

      def clear():
          connection.cursor().execute(f"DELETE FROM {Fare._meta.db_table}")
          apps.get_model("harbour", "Tide").objects.bulk_create([])

      def any_model(model):
          model.objects.all()
  reads: [harbour_ferry, harbour_pier]
  writes: [ops.crossings, harbour_pier, harbour_fare, harbour_tide]
  gaps:
    - operation_unsupported harbour/management/commands/plan.py:18

- id: sqlalchemy-models-with-derived-names
  why: Flask-SQLAlchemy and SQLModel derive a name from the class, and MetaData gives the schema.
  dialect: postgres
  files:
    app.py: |
      from flask_sqlalchemy import SQLAlchemy
      from sqlalchemy import MetaData, Table
      from sqlalchemy.orm import declarative_base
      from sqlmodel import SQLModel, select

      db = SQLAlchemy()
      Base = declarative_base(metadata=MetaData(schema="ops"))

      class NightFerry(db.Model):
          pass

      class TideMark(SQLModel, table=True):
          height: int

      class Pier(Base):
          __tablename__ = "piers"

      class Buoy(Base):
          __table__ = Table("buoys", MetaData(schema="sea"))

      def work(session, other):
          NightFerry.query.filter_by(id=1).all()
          session.exec(select(TideMark))
          session.add(Buoy())
          session.execute(f"DELETE FROM {Pier.__table__.fullname}")
          session.add(other)
          from airflow.models import DagRun
          session.query(DagRun)
  reads: [night_ferry, tidemark]
  writes: [sea.buoys, ops.piers]
  gaps: ["name_unknown app.py:26"]

- id: django-settings-name-the-engine
  why: The project's SQL files are BigQuery's, and its models and its cursor are not.
  files:
    site/settings.py: 'DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql"}}'
    harbour/models.py: |
      from django.db import connection, models

      class Pier(models.Model):
          pass

      def work():
          Pier.objects.all()
          connection.cursor().execute("DELETE FROM tides")
    report.sql: SELECT SAFE_CAST(a AS INT64) FROM `port.mart.fares`;
  reads: [harbour_pier, mart.fares]
  writes: [tides]
  names: [postgres://default public.harbour_pier, postgres://default public.tides, bigquery port.mart.fares]

- id: a-driver-breaks-a-tie-of-dialects
  why: Many engines have IFNULL, and the program uses MySQL.
  files:
    load.py: import pymysql
    report.sql: SELECT IFNULL(a, 0) FROM shop.carts;
  reads: [shop.carts]
  writes: []
  dialects: {report.sql: mysql}

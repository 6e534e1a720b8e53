# The expected values are model-labelled. Every project and name here is made up.

- id: glue-job-with-intrinsic-functions
  files:
    stack.yaml: |
      AWSTemplateFormatVersion: "2010-09-09"
      Parameters:
        Stage: {Type: String}
        Area: {Type: String, Default: bay}
      Mappings:
        Stages: {dev: {Database: raw_dev}, prod: {Database: raw}}
      Resources:
        Lake:
          Type: AWS::S3::Bucket
          Properties: {BucketName: !Join ["-", [!Ref Area, lake]]}
        Load:
          Type: AWS::Glue::Job
          Properties:
            Command: {ScriptLocation: !Sub "s3://${Lake}/jobs/load.py"}
            DefaultArguments:
              "--database": !FindInMap [Stages, !Ref Stage, Database]
              "--target": {"Fn::Sub": ["s3://${Lake}/${folder}", {folder: boats}]}
        Crawl: {Type: "AWS::Glue::Crawler"}
    jobs/load.py: |
      import sys
      from awsglue.utils import getResolvedOptions
      args = getResolvedOptions(sys.argv, ["database", "target"])
      spark.table(args["database"] + ".nets").select("boat").write.parquet(args["target"])
  reads: [raw.nets]
  writes: [boats]
  names: [hive://default raw.nets, s3://bay-lake boats]
  gaps: [operation_unsupported stack.yaml:18]

- id: serverless-function-with-globals
  files:
    app/template.yaml: |
      Transform: AWS::Serverless-2016-10-31
      Globals:
        Function:
          Runtime: python3.12
          Environment: {Variables: {LAKE: bay}}
      Resources:
        Store:
          Type: AWS::Serverless::Function
          Properties:
            CodeUri: store/
            Handler: app.handle
            Environment: {Variables: {NAME: boats.csv}}
    app/store/app.py: |
      import os, boto3
      def handle(event, context):
          boto3.client("s3").put_object(Bucket=os.environ["LAKE"], Key=os.environ["NAME"], Body=b"")
  reads: []
  writes: [boats.csv]
  names: [s3://bay boats.csv]

Resources:
  Logs:
    Type: AWS::S3::Bucket

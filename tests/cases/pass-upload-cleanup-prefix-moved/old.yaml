Resources:
  Files:
    Type: AWS::S3::Bucket
    Properties:
      LifecycleConfiguration:
        Rules:
          - {Id: scratch, Status: Enabled, Prefix: tmp/, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}

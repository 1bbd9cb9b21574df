AWSTemplateFormatVersion: "2010-09-09"
Resources:
  AutoDeleteHandler:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: main.handler
      Role: arn:aws:iam::123456789012:role/app-runtime
      Code:
        S3Bucket: example-artifacts
        S3Key: auto-delete.zip
  Uploads4F6EB0FD:
    Type: AWS::S3::Bucket
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      Tags:
        - {Key: "aws-cdk:auto-delete-objects", Value: "true"}
  UploadsAutoDeleteObjectsCustomResource9B1C27D0:
    Type: Custom::S3AutoDeleteObjects
    Properties:
      ServiceToken: !GetAtt AutoDeleteHandler.Arn
      BucketName: !Ref Uploads4F6EB0FD

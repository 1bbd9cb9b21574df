Transform: AWS::Serverless-2016-10-31
Resources:
  Home:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: python3.13
      Handler: app.handle
      CodeUri: s3://example-artifacts/home.zip
      Events:
        Call: {Type: HttpApi, Properties: {Path: "/home", Method: get}}
  Orders:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: python3.13
      Handler: app.handle
      CodeUri: s3://example-artifacts/orders.zip
      Events:
        Call: {Type: HttpApi, Properties: {Path: "/orders/{id}", Method: get}}

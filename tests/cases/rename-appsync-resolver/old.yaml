AWSTemplateFormatVersion: "2010-09-09"
Resources:
  Api:
    Type: AWS::AppSync::GraphQLApi
    Properties:
      Name: orders
      AuthenticationType: AWS_IAM
  ApiOrdersQueryorderResolver5C1F20AB:
    Type: AWS::AppSync::Resolver
    Properties:
      ApiId: !GetAtt Api.ApiId
      TypeName: Query
      FieldName: order
      DataSourceName: orders
      RequestMappingTemplateS3Location: s3://example-artifacts/order.req.vtl
      ResponseMappingTemplateS3Location: s3://example-artifacts/order.res.vtl

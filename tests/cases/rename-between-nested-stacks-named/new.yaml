Resources:
  A:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: n/a.yaml
  B:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: n/b.yaml

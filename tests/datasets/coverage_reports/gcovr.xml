<?xml version='1.0' encoding='utf-8'?>
<!DOCTYPE coverage SYSTEM 'https://github.com/cobertura/cobertura/blob/e5eea8679ebce047ec6ccdfdbf6cf2c14b376875/cobertura/src/site/htdocs/xml/coverage-04.dtd'>
<coverage line-rate="0.75" branch-rate="0.5" lines-covered="3" lines-valid="4" branches-covered="1" branches-valid="2" complexity="0.0" timestamp="1799058679" version="gcovr 8.9">
  <sources>
    <source>/builds/acme/shop</source>
  </sources>
  <packages>
    <package name="native" line-rate="0.75" branch-rate="0.5" complexity="0.0">
      <classes>
        <class name="price_c" filename="native/price.c" line-rate="0.75" branch-rate="0.5" complexity="0.0">
          <methods>
            <method name="total" signature="" line-rate="0.75" branch-rate="0.5" complexity="0.0">
              <lines>
                <line number="1" hits="1" branch="false"/>
                <line number="3" hits="1" branch="true" condition-coverage="50% (1/2)">
                  <conditions>
                    <condition number="0" type="jump" coverage="50%"/>
                  </conditions>
                </line>
                <line number="4" hits="0" branch="false"/>
                <line number="6" hits="1" branch="false"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="1" hits="1" branch="false"/>
            <line number="3" hits="1" branch="true" condition-coverage="50% (1/2)">
              <conditions>
                <condition number="0" type="jump" coverage="50%"/>
              </conditions>
            </line>
            <line number="4" hits="0" branch="false"/>
            <line number="6" hits="1" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>

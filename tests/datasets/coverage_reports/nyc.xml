<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage lines-valid="5" lines-covered="4" line-rate="0.8" branches-valid="2" branches-covered="1" branch-rate="0.5" timestamp="1799058679012" complexity="0" version="0.1">
  <sources>
    <source>/builds/acme/shop</source>
  </sources>
  <packages>
    <package name="main" line-rate="0.8" branch-rate="0.5">
      <classes>
        <class name="price.js" filename="web/price.js" line-rate="0.8" branch-rate="0.5">
          <methods>
            <method name="total" hits="1" signature="()V">
              <lines>
                <line number="1" hits="1"/>
              </lines>
            </method>
            <method name="(anonymous_1)" hits="1" signature="()V">
              <lines>
                <line number="2" hits="1"/>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="2" hits="1" branch="false"/>
            <line number="3" hits="1" branch="true" condition-coverage="50% (1/2)"/>
            <line number="4" hits="0" branch="false"/>
            <line number="6" hits="1" branch="false"/>
            <line number="8" hits="1" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>

<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats><format>tar.gz</format></formats>
  <fileSets>
    <fileSet>
      <directory>${distribution}</directory>
      <outputDirectory>.</outputDirectory>
      <excludes><exclude>bin/**</exclude><exclude>lib/cds/**</exclude></excludes>
    </fileSet>
    <fileSet>
      <directory>${distribution}/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
  </fileSets>
</assembly>

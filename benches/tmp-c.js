import { createProvider } from "skill-sharing/provider";
const cpu=()=>{const u=process.cpuUsage();return (u.user+u.system)/1000};
const mk=n=>({provider:{name:"a"},skills:Array.from({length:n},(_,i)=>({id:"com.example.s"+i,name:"S",version:"1.0.0",capability_type:"api",description:"Does a thing",inputs:[{name:"a",type:"string",description:"x",required:true,schema:{minLength:1}},{name:"b",type:"integer",description:"x",required:true,schema:{minimum:1}}],run(){}}))});
for (const n of [1000,1000,1000,1000,10000,10000,40000,1000]) {const o=mk(n); const t=cpu(); createProvider(o); console.log(n,((cpu()-t)*1000/n)|0)}
